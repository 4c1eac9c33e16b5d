/* Transforms of any kind and stride, a separate signal in each lane. It is the fastest way for many
 * short rows, and the one that always applies. */
#include "base/checked.h"
#include "fft/lanes/passes.h"
#include "fft/ranges.h"
#include "fft/steps/real.h"

typedef struct {
    step base;
    const passes *core;
    fftk_kind kind;
    recombination with; /* for a real transform of samples in pairs */
    bundle from, to;
    size_t inner;
    size_t in_signal_bytes, out_signal_bytes; /* from one signal of a bundle to the next */
    size_t array_bytes, arrays, worker_bytes;
    double scale;
    bool is_stream;
    unsigned threads;
} bundles_step;

/* Puts the input of the complex transform in its places. */
static void load(const bundles_step *self, const void *in, char *data, const bundle *from) {
    const passes *core = self->core;
    const kernel_table *kernels = core->kernels;
    if (self->kind != FFTK_C2R) {
        kernels->load_bundle(in, data, from, core->places);
        return;
    }
    char *bins = data + self->array_bytes;
    kernels->load_bundle(in, bins, from, NULL);
    if (self->with.half > 0) {
        kernels->join_ends(bins, data, core->length, kernels->lanes);
        kernels->recombine_lanes(bins, data, &self->with, core->places);
    } else {
        kernels->unfold_lanes(bins, data, core->length, core->places);
    }
}

static void run_bundle(const bundles_step *self, const void *in, void *out, char *data,
                       size_t signals_left) {
    const passes *core = self->core;
    const kernel_table *kernels = core->kernels;
    bundle from = self->from;
    bundle to = self->to;
    from.signals = to.signals = size_min(signals_left, kernels->lanes);
    if (self->is_stream && signals_left >= 2 * kernels->lanes) {
        from.ahead = kernels->lanes * from.signal_step;
        to.ahead = kernels->lanes * to.signal_step;
    }
    load(self, in, data, &from);
    passes_run(core, data, 0, core->count, data + self->arrays * self->array_bytes);
    if (self->kind == FFTK_R2C && self->with.half > 0) {
        kernels->recombine_lanes(data, data, &self->with, NULL);
        kernels->split_ends(data, core->length, kernels->lanes);
    } else if (self->kind == FFTK_R2C) {
        kernels->fold_lanes(data, core->length);
    }
    kernels->store_bundle(data, out, &to, self->scale);
}

/* The signals are `runs` of `run_length`, each equally spaced: all the rows, or an item's columns.
 */
typedef struct {
    const bundles_step *self;
    const char *in;
    char *out, *work;
    size_t run_length, bundles_per_run;
} shared_bundles;

static void run_bundles(const void *context, size_t first, size_t end, unsigned worker) {
    const shared_bundles *job = context;
    const bundles_step *self = job->self;
    const size_t lanes = self->core->kernels->lanes;
    for (size_t index = first; index < end; index++) {
        const size_t item = index / job->bundles_per_run;
        const size_t signal = index % job->bundles_per_run * lanes;
        run_bundle(self, job->in + item * self->base.in_bytes + signal * self->in_signal_bytes,
                   job->out + item * self->base.out_bytes + signal * self->out_signal_bytes,
                   job->work + worker * self->worker_bytes, job->run_length - signal);
    }
}

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const bundles_step *self = (const bundles_step *)base;
    const size_t run_length = self->inner == 1 ? count : self->inner;
    const shared_bundles job = {
        self, in, out, work, run_length, size_ceil_div(run_length, self->core->kernels->lanes)};
    ranges_run(self->threads, job.bundles_per_run * (self->inner == 1 ? 1 : count), 1, run_bundles,
               &job);
}

typedef enum { VALUES_REAL, VALUES_PAIRED, VALUES_COMPLEX } value_kind;

/* One side of the transform: `values` of that kind in each signal. */
static bundle side(const problem *task, size_t values, value_kind kind) {
    const size_t reals = kind == VALUES_REAL ? 1 : 2;
    const bool in_rows = task->inner == 1;
    const size_t column_step = kind == VALUES_COMPLEX ? 2 : 1;
    return (bundle){.signal_step = in_rows ? values * reals : column_step,
                    .value_step = task->inner * reals,
                    .part_step = kind == VALUES_COMPLEX ? 1 : task->inner,
                    .values = values,
                    .is_real = kind == VALUES_REAL};
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const size_t length = is_paired(task) ? task->length / 2 : task->length;
    bundles_step *self = planner_node(plan, sizeof *self);
    const passes *core = passes_build(plan, kernels, length, 1, use_for(task->inverse));
    if (core == NULL) {
        return NULL;
    }
    const bundle whole = side(task, length, VALUES_COMPLEX);
    const bundle bins = side(task, task->length / 2 + 1, VALUES_COMPLEX);
    const bundle samples = side(task, length, is_paired(task) ? VALUES_PAIRED : VALUES_REAL);
    self->core = core;
    self->kind = task->kind;
    self->with = is_paired(task) ? recombination_build(plan, kernels, task) : (recombination){0};
    self->from = task->kind == FFTK_C2C ? whole : task->kind == FFTK_R2C ? samples : bins;
    self->to = task->kind == FFTK_C2C ? whole : task->kind == FFTK_R2C ? bins : samples;
    self->inner = task->inner;
    self->in_signal_bytes = self->from.signal_step * kernels->real_bytes;
    self->out_signal_bytes = self->to.signal_step * kernels->real_bytes;
    self->array_bytes = work_part(length + 1, element_bytes(kernels));
    self->arrays = task->kind == FFTK_C2R ? 2 : 1;
    self->worker_bytes =
        size_add(size_mul(self->arrays, self->array_bytes), work_part(1, core->scratch_bytes));
    self->scale = task->kind == FFTK_C2R && is_paired(task) ? 2 * task->scale : task->scale;
    self->base = step_for(task, kernels, run, 0);
    self->is_stream = is_stream(task, &self->base, MIDDLE_CACHE);
    const size_t bundles = size_ceil_div(task->inner * task->items, kernels->lanes);
    self->threads = threads_worth((unsigned)size_min(task->threads, bundles),
                                  self->base.in_bytes * task->items);
    self->base.work_bytes = size_mul(self->threads, self->worker_bytes);
    return &self->base;
}

void bundles_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                   recipe *best) {
    const size_t length = is_paired(task) ? task->length / 2 : task->length;
    if (passes_can_hold(length)) {
        const double each = radices_choose(plan, kernels, length, false).cost;
        recipe_offer(best, (recipe){bundles_cost(kernels, task, length, each), build, kernels, 0});
    }
}
