/* Rows so short that one butterfly is the whole transform. */
#include <math.h>

#include "base/checked.h"
#include "fft/lanes/radices.h"
#include "fft/steps/real.h"

typedef struct {
    step base;
    rows_kernel *kernel;
    bool inverse;
    double scale;
    const void *factors;
} short_rows_step;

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
    return task->length % 2 == 1    ? NULL
           : task->kind == FFTK_R2C ? paired->from_real
                                    : paired->to_real;
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    problem uncrossed = *task;
    uncrossed.inverse = task->kind == FFTK_C2R;
    short_rows_step *self = planner_node(plan, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    *self = (short_rows_step){
        step_for(task, kernels, run, 0), find_kernel(task, kernels), task->inverse, task->scale,
        task->kind == FFTK_C2C ? NULL : recombination_build(plan, kernels, &uncrossed).factors};
    return &self->base;
}

void short_rows_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                      recipe *best) {
    (void)plan;
    if (find_kernel(task, kernels) == NULL) {
        return;
    }
    const bool is_real = task->kind != FFTK_C2C;
    const size_t radix = is_real ? task->length / 2 : task->length;
    const size_t half = half_lanes(kernels);
    const double moving = (1.5 + 0.8 * log2((double)half)) * (double)size_round_up(radix, half);
    const double each = vector_cost(kernels, paired_butterfly_cost(radix) + moving +
                                                 (is_real ? 1.5 * (double)radix : 0));
    const double cost = each * (double)size_ceil_div(task->items, half) + 15;
    recipe_offer(best, (recipe){cost / (double)task->items, build, kernels, 0});
}
