/* One complex transform with a large prime factor, as a convolution (see lanes/chirp.h) that is
 * itself spread over the lanes. */
#include "fft/steps/bluestein.h"

#include "base/checked.h"
#include "fft/lanes/convolution.h"
#include "fft/ranges.h"

typedef struct {
    step base;
    head_tables head;
    const void *chirp;
    size_t length;
    convolution filter;
    workers threads;
} bluestein_step;

typedef struct {
    const bluestein_step *self;
    chirp_kernel *kernel;
    const void *in;
    void *out;
} shared_edge;

static void run_edge(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const shared_edge *job = context;
    job->kernel(&job->self->head, job->in, job->out, job->self->chirp, job->self->length, first,
                end);
}

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const bluestein_step *self = (const bluestein_step *)base;
    const kernel_table *kernels = self->filter.core->kernels;
    for (size_t item = 0; item < count; item++) {
        const shared_edge head = {self, kernels->chirp_head,
                                  (const char *)in + item * base->in_bytes, work};
        const shared_edge tail = {self, kernels->chirp_tail, work,
                                  (char *)out + item * base->out_bytes};
        ranges_run(self->threads, self->head.columns, MAX_LANES, run_edge, &head);
        convolution_run(&self->filter, work, self->threads);
        ranges_run(self->threads, self->head.columns, MAX_LANES, run_edge, &tail);
    }
}

static size_t head_radix(const kernel_table *kernels) {
    return size_max(kernels->lanes, SMALLEST_CHIRP_HEAD);
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const size_t radix = head_radix(kernels);
    bluestein_step *self = planner_node(plan, sizeof *self);
    const chirp_tables tables = chirp_tables_build(plan, task, kernels, radix, chosen->factor);
    if (tables.core == NULL) {
        return NULL;
    }
    self->base =
        step_for(task, kernels, run, work_part(chosen->factor * radix, complex_bytes(kernels)));
    self->head = tables.head;
    self->chirp = tables.chirp;
    self->length = task->length;
    self->filter = (convolution){tables.core, chirp_spectrum_build(plan, task, &tables), false};
    self->threads = planner_workers(plan, threads_worth(task->threads, self->base.work_bytes));
    return &self->base;
}

void bluestein_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                     recipe *best) {
    /* Smooth lengths do without, even where it would be faster: its error is up to twice theirs. */
    if (!is_complex_row(task) || kernels->chirp_head == NULL ||
        rough_part(plan, task->length) == 1) {
        return;
    }
    const size_t radix = head_radix(kernels);
    double each = 0;
    const size_t columns =
        convolution_length(plan, kernels, size_ceil_div(2 * task->length, radix), &each);
    if (passes_can_hold(columns * head_groups(kernels, radix))) {
        const double cost = bluestein_cost(kernels, radix, columns, each);
        recipe_offer(best, (recipe){cost, build, kernels, columns});
    }
}
