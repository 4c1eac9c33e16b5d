/* Columns so short that one butterfly is the whole transform, as in a small picture or cube. */
#include "fft/short_columns.h"

#include "fft/steps/step.h"

ISA_TABLES(short_columns_table, short_columns);

typedef struct {
    step base;
    columns_kernel *kernel;
    size_t inner;
    bool inverse;
    double scale;
} short_columns_step;

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    (void)work;
    const short_columns_step *self = (const short_columns_step *)base;
    self->kernel(in, out, self->inner, count, self->inverse, self->scale);
}

static columns_kernel *find_kernel(const problem *task, const kernel_table *kernels) {
    /* In a larger item the rows may evict each other, which strips avoid. */
    const bool suits = task->kind == FFTK_C2C && task->length <= MAX_FIXED_RADIX &&
                       task->inner > 1 && task->inner % half_lanes(kernels) == 0 &&
                       task->length * task->inner * complex_bytes(kernels) <= MIDDLE_CACHE / 2;
    return suits ? OF_SAME_BUILD(short_columns, kernels)->by_radix[task->length] : NULL;
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    short_columns_step *self = planner_node(plan, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    *self = (short_columns_step){step_for(task, chosen->kernels, run, 0),
                                 find_kernel(task, chosen->kernels), task->inner, task->inverse,
                                 task->scale};
    return &self->base;
}

void short_columns_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                         recipe *best) {
    (void)plan;
    if (find_kernel(task, kernels) != NULL) {
        recipe_offer(best, (recipe){short_columns_cost(kernels, task->length), build, kernels, 0});
    }
}
