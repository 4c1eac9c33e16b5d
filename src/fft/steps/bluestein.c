/* One complex transform with a large prime factor, as a convolution (see lanes/chirp.h) that is
 * itself spread over the lanes. */
#include <stdlib.h>

#include "fft/checked.h"
#include "fft/lanes/chirp.h"
#include "fft/lanes/convolution.h"
#include "fft/ranges.h"
#include "fft/steps/head.h"
#include "fft/steps/step.h"

typedef struct {
    step base;
    head_tables head;
    const void *chirp;
    size_t length;
    convolution filter;
    unsigned threads;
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

static const void *build_spectrum(planner *plan, const bluestein_step *self, double scale) {
    const passes *core = self->filter.core;
    const kernel_table *kernels = core->kernels;
    const size_t padded = core->length * head_radix(kernels);
    void *spectrum = planner_table(plan, padded, complex_bytes(kernels));
    void *filter = chirp_filter(plan, kernels, self->chirp, self->length, padded);
    uint32_t *places = planner_scratch(plan, core->length, sizeof *places);
    if (places != NULL) {
        for (size_t column = 0; column < core->length; column++) {
            places[column] = (uint32_t)(column * core->width);
        }
        head_tables head = self->head;
        head.places = places;
        head.pitch = 1;
        kernels->head[head_radix(kernels)](&head, filter, spectrum, 0, core->length);
        convolution_spectrum(core, spectrum);
        kernels->scale(spectrum, core->length * core->width, scale / (double)padded);
    }
    free(places);
    free(filter);
    return spectrum;
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const size_t radix = head_radix(kernels);
    const size_t columns = chosen->factor;
    bluestein_step *self = planner_node(plan, sizeof *self);
    const passes *core =
        passes_build(plan, kernels, columns, radix / kernels->lanes, FOR_CONVOLUTION);
    if (core == NULL) {
        return NULL;
    }
    self->base = step_for(task, kernels, run, work_part(columns * radix, complex_bytes(kernels)));
    self->head = head_build(plan, kernels, radix, columns, false, 1);
    self->chirp = chirp_build(plan, kernels, task->length, task->length + MAX_LANES, task->inverse);
    self->length = task->length;
    self->filter.core = core;
    self->filter.spectrum = build_spectrum(plan, self, task->scale);
    self->threads = threads_worth(task->threads, self->base.work_bytes);
    return &self->base;
}

void bluestein_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                     recipe *best) {
    (void)plan;
    /* Smooth lengths do without, even where it would be faster: its error is twice theirs. */
    if (task->kind != FFTK_C2C || task->inner != 1 || kernels->chirp_head == NULL ||
        rough_part(task->length) == 1) {
        return;
    }
    const size_t radix = head_radix(kernels);
    double each = 0;
    const size_t columns =
        convolution_length(kernels, size_ceil_div(2 * task->length, radix), &each);
    const size_t elements = columns * head_groups(kernels, radix);
    if (passes_can_hold(elements)) {
        const double cost = 2.2 * head_cost(kernels, radix, columns) + each * (double)elements;
        recipe_offer(best, (recipe){cost, build, kernels, columns});
    }
}
