/* One complex transform of a small power of two, by a kernel of its own: at these lengths, calls
 * and loops would take as long as the arithmetic. */
#include <math.h>

#include "fft/lanes/radices.h"
#include "fft/steps/step.h"

typedef struct {
    step base;
    tile_kernel *kernel;
    const void *twiddles;
} tile_step;

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    (void)work;
    const tile_step *self = (const tile_step *)base;
    for (size_t offset = 0; offset < count * base->in_bytes; offset += base->in_bytes) {
        self->kernel((const char *)in + offset, (char *)out + offset, self->twiddles);
    }
}

static const void *build_twiddles(planner *plan, const problem *task, const kernel_table *kernels,
                                  const tile_kernels *tile) {
    const size_t half = half_lanes(kernels);
    void *table = planner_table(plan, task->length / half, element_bytes(kernels));
    root_table roots;
    if (!planner_roots(plan, task->length, &roots)) {
        return NULL;
    }
    for (size_t column = 0; column < tile->columns; column++) {
        for (size_t row = 0; row < tile->rows; row++) {
            const root value = root_scaled(
                root_directed(roots_get(&roots, row * column), task->inverse), task->scale);
            const size_t element = column / half * tile->rows + row;
            put_lane(kernels, table, element, 2 * (column % half), (root){value.re, -value.im});
            put_lane(kernels, table, element, 2 * (column % half) + 1, value);
        }
    }
    roots_destroy(&roots);
    return table;
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const tile_kernels *tile = &chosen->kernels->tiles[chosen->factor];
    tile_step *self = planner_node(plan, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    *self = (tile_step){step_for(task, chosen->kernels, run, 0),
                        task->inverse ? tile->inverse : tile->forward,
                        build_twiddles(plan, task, chosen->kernels, tile)};
    return &self->base;
}

void tile_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                recipe *best) {
    (void)plan;
    for (size_t shape = 0; task->kind == FFTK_C2C && task->inner == 1 && shape < TILE_SHAPES;
         shape++) {
        if (kernels->tiles[shape].rows * kernels->tiles[shape].columns == task->length) {
            const double half = (double)half_lanes(kernels);
            const double each = 0.45 * log2((double)task->length) + 1 + 0.3 * log2(half);
            const double cost = vector_cost(kernels, each) * (double)task->length / half;
            recipe_offer(best, (recipe){cost + 5, build, kernels, shape});
        }
    }
}
