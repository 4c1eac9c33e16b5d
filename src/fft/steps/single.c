/* One complex transform of radix·columns points. The head does a butterfly down each column and
 * leaves the results in the lanes; the core transforms along the rows; its last pass writes them
 * out in natural order. */
#include "base/checked.h"
#include "base/memory.h"
#include "fft/lanes/strips.h"
#include "fft/ranges.h"
#include "fft/steps/head.h"
#include "fft/steps/step.h"

typedef struct {
    step base;
    head_kernel *first_pass;
    head_tables head;
    const passes *core;
    strip_exit exit;
    strip shape;
    size_t arrays, data_bytes;
    bool fits_out; /* the elements take just the room of the result, so they can wait there */
    bool is_stream;
    workers threads;
} single_step;

static char *elements_for(const single_step *self, const void *in, void *out, void *work) {
    return self->fits_out && in != out && (uintptr_t)out % CACHE_LINE == 0 ? out : work;
}

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const single_step *self = (const single_step *)base;
    const size_t array_bytes = self->shape.pitch * element_bytes(self->core->kernels);
    for (; count > 0; count--) {
        char *data = elements_for(self, in, out, work);
        self->first_pass(&self->head, in, data, 0, self->head.columns,
                         upcoming_item(base, in, out, self->is_stream && count > 1));
        for (size_t array = 0; self->exit.level > 0 && array < self->arrays; array++) {
            passes_run(self->core, data + array * array_bytes, 0, self->exit.level,
                       (char *)work + self->data_bytes);
        }
        self->exit.kernel(data, out, &self->shape, self->exit.twiddles, self->exit.span,
                          self->exit.span);
        in = (const char *)in + base->in_bytes;
        out = (char *)out + base->out_bytes;
    }
}

typedef struct {
    const single_step *self;
    const char *in;
    char *data, *out;
} shared_signal;

static void run_head(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const shared_signal *job = context;
    job->self->first_pass(&job->self->head, job->in, job->data, first, end, (upcoming){0});
}

static void run_exit(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const shared_signal *job = context;
    const single_step *self = job->self;
    const passes *core = self->core;
    const void *twiddles = self->exit.twiddles != NULL
                               ? pass_twiddles(core, &core->list[self->exit.level], first)
                               : NULL;
    self->exit.kernel(job->data + first * element_bytes(core->kernels),
                      job->out + first * self->shape.row_step * complex_bytes(core->kernels),
                      &self->shape, twiddles, self->exit.span, end - first);
}

static void run_shared(const step *base, const void *in, void *out, void *work, size_t count) {
    const single_step *self = (const single_step *)base;
    const size_t array_bytes = self->shape.pitch * element_bytes(self->core->kernels);
    shared_signal job = {self, in, NULL, out};
    for (; count > 0; count--, job.in += base->in_bytes, job.out += base->out_bytes) {
        job.data = elements_for(self, job.in, job.out, work);
        ranges_run(self->threads, self->head.columns, MAX_LANES, run_head, &job);
        for (size_t array = 0; array < self->arrays; array++) {
            passes_share(self->core, job.data + array * array_bytes, self->exit.level,
                         (char *)work + self->data_bytes, self->threads);
        }
        ranges_run(self->threads, self->exit.span, 1, run_exit, &job);
    }
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const size_t radix = chosen->factor;
    const size_t columns = task->length / radix;
    const size_t groups = head_groups(kernels, radix);
    const bool whole = radix % kernels->lanes == 0;
    single_step *self = planner_node(plan, sizeof *self);
    const passes *core =
        passes_build(plan, kernels, columns, whole ? groups : 1, use_for(task->inverse));
    if (core == NULL) {
        return NULL;
    }
    self->first_pass = kernels->head[radix];
    self->head = head_build(plan, kernels, radix, columns, task->inverse, task->scale);
    self->head.places = core->places;
    self->head.pitch = whole ? 1 : strip_pitch(core);
    self->head.bypasses_cache = task->length >= FAR_CACHE / complex_bytes(kernels);
    self->core = core;
    self->exit = strip_find_exit(core, 0);
    self->shape = whole ? (strip){kernels->lanes, kernels->lanes, 0, 0}
                        : (strip){radix, radix, self->head.pitch, 0};
    self->arrays = whole ? 1 : groups;
    self->data_bytes = work_part(groups * strip_pitch(core), element_bytes(kernels));
    self->fits_out = whole;
    self->threads = planner_workers(plan, threads_worth(task->threads, self->data_bytes));
    self->base =
        step_for(task, kernels, self->threads.count > 1 ? run_shared : run,
                 size_add(self->data_bytes, work_part(self->threads.count, core->scratch_bytes)));
    self->is_stream = is_stream(task, &self->base, MIDDLE_CACHE);
    return &self->base;
}

void single_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                  recipe *best) {
    if (!is_complex_row(task)) {
        return;
    }
    for (size_t radix = 2; radix <= MAX_FIXED_RADIX; radix++) {
        const size_t columns = task->length / radix;
        const size_t elements = columns * head_groups(kernels, radix);
        if (kernels->head[radix] == NULL || task->length % radix != 0 ||
            columns < half_lanes(kernels) || !passes_can_hold(elements)) {
            continue;
        }
        const double each = radices_choose(plan, kernels, columns, false).cost;
        recipe_offer(best,
                     (recipe){single_cost(kernels, radix, columns, each), build, kernels, radix});
    }
}
