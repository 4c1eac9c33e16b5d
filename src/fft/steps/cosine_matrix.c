/* Cosine and sine transforms so short that a product with their matrix is the quickest way. */
#include <math.h>

#include "fft/steps/step.h"

typedef struct {
    step base;
    matrix_kernel *kernel;
    short_matrix matrix;
    size_t inner;
    bool takes_rows;
} cosine_matrix_step;

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    (void)work;
    const cosine_matrix_step *self = (const cosine_matrix_step *)base;
    if (self->takes_rows) {
        self->kernel(&self->matrix, in, out, count * self->inner);
        return;
    }
    for (size_t offset = 0; offset < count * base->in_bytes; offset += base->in_bytes) {
        self->kernel(&self->matrix, (const char *)in + offset, (char *)out + offset, self->inner);
    }
}

/* Sample n adds to result k twice the cosine or sine of 2π·(2n + a)·(2k + b) / (4·period). A sample
 * on an axis of symmetry adds it once; to be orthonormal, samples and results there share that. */
static void fill(const problem *task, const kernel_table *kernels, const root_table *roots,
                 void *table) {
    static const size_t offsets[][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1},
                                        {2, 2}, {1, 2}, {2, 1}, {1, 1}};
    const size_t *offset = offsets[task->kind - FFTK_DCT1];
    const size_t period = kind_period(task->kind, task->length);
    for (size_t n = 0; n < task->length; n++) {
        for (size_t k = 0; k < task->length; k++) {
            const size_t sample = 2 * n + offset[0];
            const size_t result = 2 * k + offset[1];
            const long double of_sample = sample % period == 0 ? 0.5L : 1;
            const long double of_result = result % period == 0 ? 0.5L : 1;
            const long double weight =
                task->is_orthonormal ? sqrtl(of_sample * of_result) : of_sample;
            const root turn = roots_get(roots, sample * result % (4 * period));
            put_real(kernels, table, n * MATRIX_PITCH + k,
                     (double)(2 * weight * task->scale *
                              (kind_is_sine(task->kind) ? -turn.im : turn.re)));
        }
        for (size_t k = task->length; k < MATRIX_PITCH; k++) {
            put_real(kernels, table, n * MATRIX_PITCH + k, 0);
        }
    }
}

static bool suits_rows(const problem *task, const kernel_table *kernels) {
    return is_in_rows(problem_input(task)) && is_in_rows(problem_output(task)) &&
           kernels->lanes <= task->length && task->length <= 2 * kernels->lanes;
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    cosine_matrix_step *self = planner_node(plan, sizeof *self);
    void *table = planner_table(plan, task->length * MATRIX_PITCH, kernels->real_bytes);
    if (self == NULL) {
        return NULL;
    }
    root_table roots;
    if (planner_roots(plan, 4 * kind_period(task->kind, task->length), &roots)) {
        fill(task, kernels, &roots, table);
        roots_destroy(&roots);
    }
    const bool takes_rows = suits_rows(task, kernels);
    const spacing in = problem_input(task).apart;
    const spacing out = problem_output(task).apart;
    *self = (cosine_matrix_step){step_for(task, kernels, run, 0),
                                 takes_rows ? cosine_kernels(kernels)->matrix_rows
                                            : cosine_kernels(kernels)->matrix_columns,
                                 {table, task->length, takes_rows ? in.signal : in.value,
                                  takes_rows ? out.signal : out.value},
                                 task->inner,
                                 takes_rows};
    return &self->base;
}

void cosine_matrix_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                         recipe *best) {
    (void)plan;
    const bool suits_columns = is_in_columns(problem_input(task)) &&
                               is_in_columns(problem_output(task)) && task->inner >= kernels->lanes;
    if (task->length > 1 && task->length <= MATRIX_PITCH &&
        (suits_rows(task, kernels) || suits_columns)) {
        recipe_offer(best, (recipe){cosine_matrix_cost(kernels, task, suits_rows(task, kernels)),
                                    build, kernels, 0});
    }
}
