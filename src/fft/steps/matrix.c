/* One short complex transform as a product with its matrix, for lengths such as primes that would
 * leave most lanes idle. */
#include "base/checked.h"
#include "fft/steps/step.h"

typedef struct {
    step base;
    const kernel_table *kernels;
    const void *table;
    size_t length;
} matrix_step;

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const matrix_step *self = (const matrix_step *)base;
    for (size_t item = 0; item < count; item++) {
        self->kernels->matrix((const char *)in + item * base->in_bytes,
                              (char *)out + item * base->out_bytes, self->table, self->length,
                              work);
    }
}

static size_t table_elements(const kernel_table *kernels, size_t length) {
    return size_ceil_div(length / 2 + 1, kernels->lanes) * (length / 2 + 1);
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const size_t length = task->length;
    const size_t terms = length / 2 + 1;
    matrix_step *self = planner_node(plan, sizeof *self);
    void *table = planner_table(plan, table_elements(kernels, length), element_bytes(kernels));
    root_table roots;
    if (planner_roots(plan, length, &roots)) {
        for (size_t k = 0; k < size_round_up(terms, kernels->lanes); k++) {
            for (size_t term = 0; term < terms; term++) {
                const root value =
                    root_directed(roots_get(&roots, k * term % length), task->inverse);
                put_lane(kernels, table, k / kernels->lanes * terms + term, k % kernels->lanes,
                         root_scaled(value, task->scale));
            }
        }
        roots_destroy(&roots);
    }
    if (self == NULL) {
        return NULL;
    }
    const size_t work_bytes = work_part(8 * matrix_room(length), kernels->real_bytes);
    *self = (matrix_step){step_for(task, kernels, run, work_bytes), kernels, table, length};
    return &self->base;
}

void matrix_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                  recipe *best) {
    if (is_complex_row(task) && task->length <= plan->largest_direct) {
        const double cost =
            matrix_cost(kernels, task->length, table_elements(kernels, task->length));
        recipe_offer(best, (recipe){cost, build, kernels, 0});
    }
}
