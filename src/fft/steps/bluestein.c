/* One complex transform with a large prime factor, or a real one of a long prime length, as a
 * convolution (see lanes/chirp.h) that is itself spread over the lanes. */
#include "fft/steps/bluestein.h"

#include "base/checked.h"
#include "fft/lanes/convolution.h"
#include "fft/ranges.h"
#include "fft/steps/real.h"

typedef struct {
    step base;
    head_tables head;
    chirp_edge entry, exit;
    double scale;
    convolution filter;
    workers threads;
} bluestein_step;

typedef struct {
    const bluestein_step *self;
    chirp_kernel *kernel;
    chirp_edge edge;
    const void *in;
    void *out;
} shared_edge;

static void run_edge(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const shared_edge *job = context;
    job->kernel(&job->self->head, &job->edge, job->in, job->out, first, end);
}

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const bluestein_step *self = (const bluestein_step *)base;
    const kernel_table *kernels = self->filter.core->kernels;
    for (size_t item = 0; item < count; item++) {
        const char *from = (const char *)in + item * base->in_bytes;
        shared_edge head = {self, kernels->chirp_head, self->entry, from, work};
        shared_edge tail = {self, kernels->chirp_tail, self->exit, work,
                            (char *)out + item * base->out_bytes};
        if (self->exit.is_real) { /* bin 0 has no twin, and its imaginary part is ignored */
            tail.edge.addend = self->scale * get_real(kernels, from, 0);
            head.in = from + complex_bytes(kernels);
        }
        ranges_run(self->threads, self->head.columns, MAX_LANES, run_edge, &head);
        convolution_run(&self->filter, work, self->threads);
        ranges_run(self->threads, self->head.columns, MAX_LANES, run_edge, &tail);
        if (self->entry.is_real) {
            put_real(kernels, tail.out, 1, 0);
        }
    }
}

static chirp_edge edge_of_bins(const problem *task, const kernel_table *kernels,
                               const char *chirp) {
    const size_t shift = chirp_shift(task);
    const size_t skipped = task->kind == FFTK_C2R;
    return (chirp_edge){chirp != NULL ? chirp + (2 * shift + skipped) * complex_bytes(kernels)
                                      : NULL,
                        task->kind == FFTK_C2C ? task->length : task->length / 2 + 1 - skipped,
                        .offset = shift + skipped};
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
    const chirp_edge samples = {tables.chirp, task->length, .is_real = task->kind != FFTK_C2C};
    const chirp_edge bins = edge_of_bins(task, kernels, tables.chirp);
    self->entry = task->kind == FFTK_C2R ? bins : samples;
    self->exit = task->kind == FFTK_C2R ? samples : bins;
    self->scale = task->scale;
    self->filter = (convolution){tables.core, chirp_spectrum_build(plan, task, &tables), false};
    self->threads = planner_workers(plan, threads_worth(task->threads, self->base.work_bytes));
    return &self->base;
}

void bluestein_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                     recipe *best) {
    /* Smooth lengths do without, even where it would be faster: its error is up to twice theirs. */
    if (kernels->chirp_head == NULL ||
        !(is_complex_row(task) ? rough_part(plan, task->length) > 1
                               : is_long_and_odd(task) && is_prime(task->length))) {
        return;
    }
    const size_t radix = head_radix(kernels);
    double each = 0;
    const size_t columns = convolution_length(
        plan, kernels, size_ceil_div(2 * (task->length - chirp_shift(task)), radix), &each);
    if (passes_can_hold(columns * head_groups(kernels, radix))) {
        const double cost = bluestein_cost(kernels, radix, columns, each);
        recipe_offer(best, (recipe){cost, build, kernels, columns});
    }
}
