/* Complex rows so short that one butterfly is the whole transform. */
#include <math.h>

#include "fft/checked.h"
#include "fft/lanes/radices.h"
#include "fft/steps/step.h"

typedef struct {
    step base;
    rows_kernel *kernel;
    bool inverse;
    double scale;
} short_rows_step;

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    (void)work;
    const short_rows_step *self = (const short_rows_step *)base;
    self->kernel(in, out, count, self->inverse, self->scale);
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    short_rows_step *self = planner_node(plan, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    *self =
        (short_rows_step){step_for(task, chosen->kernels, run, 0),
                          chosen->kernels->short_rows[task->length], task->inverse, task->scale};
    return &self->base;
}

void short_rows_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                      recipe *best) {
    (void)plan;
    if (task->kind != FFTK_C2C || task->inner != 1 || task->length > MAX_FIXED_RADIX ||
        kernels->short_rows[task->length] == NULL) {
        return;
    }
    const size_t half = half_lanes(kernels);
    const double moving =
        (1.5 + 0.8 * log2((double)half)) * (double)size_round_up(task->length, half);
    const double each = vector_cost(kernels, paired_butterfly_cost(task->length) + moving);
    const double cost = each * (double)size_ceil_div(task->items, half) + 15;
    recipe_offer(best, (recipe){cost / (double)task->items, build, kernels, 0});
}
