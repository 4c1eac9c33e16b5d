/* Rows so short that one butterfly is the whole transform. */
#include "fft/steps/real.h"

typedef struct {
    step base;
    rows_kernel *kernel;
    bool inverse;
    double scale;
    const void *factors;
} short_rows_step;

/* A recipe's factor. */
enum { SIDE_BY_SIDE, ONE_BY_ONE };

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    (void)work;
    const short_rows_step *self = (const short_rows_step *)base;
    self->kernel(in, out, count, self->inverse, self->scale, self->factors);
}

static rows_kernel *find_kernel(const problem *task, const kernel_table *kernels) {
    if (task->inner != 1 || task->length > MAX_FIXED_RADIX) {
        return NULL;
    }
    if (task->kind == FFTK_C2C) {
        return kernels->short_rows[task->length];
    }
    const real_rows_kernels *paired = &kernels->real_rows[task->length / 2];
    return !is_paired(task) ? NULL : task->kind == FFTK_R2C ? paired->from_real : paired->to_real;
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    problem uncrossed = *task;
    uncrossed.inverse = task->kind == FFTK_C2R;
    short_rows_step *self = planner_node(plan, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    rows_kernel *kernel =
        chosen->factor == ONE_BY_ONE ? kernels->lone_row[task->length] : find_kernel(task, kernels);
    *self = (short_rows_step){
        step_for(task, kernels, run, 0), kernel, task->inverse, task->scale,
        is_paired(task) ? recombination_build(plan, kernels, &uncrossed).factors : NULL};
    return &self->base;
}

void short_rows_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                      recipe *best) {
    (void)plan;
    if (find_kernel(task, kernels) != NULL) {
        recipe_offer(best, (recipe){short_rows_cost(kernels, task), build, kernels, SIDE_BY_SIDE});
    }
    if (is_complex_row(task) && task->length <= MAX_FIXED_RADIX &&
        kernels->lone_row[task->length] != NULL) {
        recipe_offer(best, (recipe){lone_row_cost(task), build, kernels, ONE_BY_ONE});
    }
}
