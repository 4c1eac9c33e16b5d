/* One real transform of odd length, as a complex one of the same length. Using both of each
 * pair of conjugate bins cancels half of the rounding error. */
#include "base/checked.h"
#include "fft/steps/step.h"

typedef struct {
    step base;
    const kernel_table *kernels;
    const step *whole;
    size_t length;
    size_t signal_bytes; /* the work starts with two complex signals */
} real_odd_step;

static void run_from_real(const step *base, const void *in, void *out, void *work, size_t count) {
    const real_odd_step *self = (const real_odd_step *)base;
    char *bins = (char *)work + self->signal_bytes;
    for (size_t item = 0; item < count; item++) {
        self->kernels->widen((const char *)in + item * base->in_bytes, work, self->length);
        self->whole->run(self->whole, work, bins, bins + self->signal_bytes, 1);
        self->kernels->fold(bins, (char *)out + item * base->out_bytes, self->length);
    }
}

static void run_to_real(const step *base, const void *in, void *out, void *work, size_t count) {
    const real_odd_step *self = (const real_odd_step *)base;
    char *samples = (char *)work + self->signal_bytes;
    for (size_t item = 0; item < count; item++) {
        self->kernels->unfold((const char *)in + item * base->in_bytes, work, self->length);
        self->whole->run(self->whole, work, samples, samples + self->signal_bytes, 1);
        self->kernels->narrow(samples, (char *)out + item * base->out_bytes, self->length);
    }
}

static problem whole_problem(const problem *task) {
    return (problem){FFTK_C2C,    task->inverse,           task->length, 1, 1,
                     task->scale, .threads = task->threads};
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const problem complex_task = whole_problem(task);
    real_odd_step *self = planner_node(plan, sizeof *self);
    const step *whole = axis_build(plan, &complex_task);
    if (whole == NULL) {
        return NULL;
    }
    const size_t signal_bytes = work_part(1, whole->in_bytes);
    const step base =
        step_for(task, chosen->kernels, task->kind == FFTK_R2C ? run_from_real : run_to_real,
                 size_add(size_mul(2, signal_bytes), whole->work_bytes));
    *self = (real_odd_step){base, chosen->kernels, whole, task->length, signal_bytes};
    return &self->base;
}

void real_odd_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                    recipe *best) {
    if (kind_is_halved(task->kind) && task->inner == 1 && task->length % 2 == 1 &&
        kernels == plan->kernels[0]) {
        const problem whole = whole_problem(task);
        const double cost = real_odd_cost(kernels, task->length, axis_choose(plan, &whole).cost);
        recipe_offer(best, (recipe){cost, build, kernels, 0});
    }
}
