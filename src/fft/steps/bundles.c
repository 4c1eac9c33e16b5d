/* Transforms of any kind and stride, a separate signal in each lane. It is the fastest way for many
 * short rows. */
#include "fft/steps/bundles.h"

#include <math.h>

#include "base/checked.h"
#include "fft/ranges.h"
#include "fft/steps/real.h"

void bundles_transform(const bundles_step *self, char *data) {
    const passes *core = self->core;
    const kernel_table *kernels = core->kernels;
    if (self->kind == FFTK_C2R && self->with.half > 0) {
        kernels->recombine_lanes(data + self->input, data, &self->with, core->places);
    } else if (self->kind == FFTK_C2R) {
        kernels->unfold_lanes(data + self->input, data, core->length, core->places);
    }
    passes_run(core, data, 0, core->count, data + self->scratch);
    if (self->kind == FFTK_R2C && self->with.half > 0) {
        kernels->recombine_lanes(data, data, &self->with, NULL);
    } else if (self->kind == FFTK_R2C) {
        kernels->fold_lanes(data, core->length);
    }
}

static void run_bundle(const bundles_step *self, const void *in, void *out, char *data,
                       const bundle *from, const bundle *to) {
    const kernel_table *kernels = self->core->kernels;
    kernels->load_bundle(in, data + self->input, from, bundles_places(self));
    bundles_transform(self, data);
    kernels->store_bundle(data, out, to, self->scale);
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
    const size_t real_bytes = self->core->kernels->real_bytes;
    bundle from = self->from;
    bundle to = self->to;
    size_t item = first / job->bundles_per_run;
    size_t signal = first % job->bundles_per_run * lanes;
    for (; first < end; first++) {
        const size_t left = job->run_length - signal;
        const size_t ahead = self->is_stream && left >= 2 * lanes ? lanes : 0;
        from.signals = to.signals = size_min(left, lanes);
        from.ahead = ahead * from.signal_step;
        to.ahead = ahead * to.signal_step;
        self->run_bundle(
            self, job->in + item * self->base.in_bytes + signal * from.signal_step * real_bytes,
            job->out + item * self->base.out_bytes + signal * to.signal_step * real_bytes,
            job->work + worker * self->worker_bytes, &from, &to);
        item += left <= lanes;
        signal = left <= lanes ? 0 : signal + lanes;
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

/* An even number of reals goes in pairs. */
static bundle bundle_for(signals side) {
    const bool in_pairs = side.parts == 1 && side.values % 2 == 0;
    const size_t value_step = (size_t)side.apart.value;
    return (bundle){.signal_step = (size_t)side.apart.signal,
                    .value_step = in_pairs ? 2 * value_step : value_step,
                    .part_step = side.parts == 2 ? 1 : value_step,
                    .values = in_pairs ? side.values / 2 : side.values,
                    .is_real = side.parts == 1 && !in_pairs};
}

static size_t core_length(const problem *fourier) {
    return is_paired(fourier) ? fourier->length / 2 : fourier->length;
}

bool bundles_prepare(planner *plan, const problem *task, const problem *fourier,
                     const kernel_table *kernels, size_t spare_bytes, bundles_step *self) {
    const size_t length = core_length(fourier);
    self->core = passes_build(plan, kernels, length, 1, use_for(fourier->inverse));
    if (self->core == NULL) {
        return false;
    }
    self->kind = fourier->kind;
    self->with =
        is_paired(fourier) ? recombination_build(plan, kernels, fourier) : (recombination){0};
    self->from = bundle_for(problem_input(task));
    self->to = bundle_for(problem_output(task));
    self->inner = task->inner;
    const size_t array_bytes = work_part(length + 1, element_bytes(kernels));
    self->input = self->kind == FFTK_C2R ? array_bytes : 0;
    self->spare = size_add(self->input, array_bytes);
    self->scratch = size_add(self->spare, spare_bytes);
    self->worker_bytes = size_add(self->scratch, work_part(1, self->core->scratch_bytes));
    self->scale =
        self->kind == FFTK_C2R && is_paired(fourier) ? 2 * fourier->scale : fourier->scale;
    self->base = step_for(task, kernels, run, 0);
    self->is_stream = !task->is_spaced && is_stream(task, &self->base, MIDDLE_CACHE);
    const size_t bundles = size_ceil_div(task->inner * task->items, kernels->lanes);
    self->threads = planner_workers(plan, threads_worth((unsigned)size_min(task->threads, bundles),
                                                        self->base.in_bytes * task->items));
    self->base.work_bytes = size_mul(self->threads.count, self->worker_bytes);
    return true;
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    bundles_step *self = planner_node(plan, sizeof *self);
    if (self == NULL || !bundles_prepare(plan, task, task, chosen->kernels, 0, self)) {
        return NULL;
    }
    self->run_bundle = run_bundle;
    return &self->base;
}

double bundles_cost_for(const planner *plan, const problem *task, const problem *fourier,
                        const kernel_table *kernels) {
    const size_t length = core_length(fourier);
    if (!passes_can_hold(length) || runs_backwards(task)) {
        return INFINITY;
    }
    const double each = radices_choose(plan, kernels, length, false).cost;
    return bundles_cost(kernels, task, length, is_paired(fourier), each);
}

void bundles_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                   recipe *best) {
    recipe_offer(best, (recipe){bundles_cost_for(plan, task, task, kernels), build, kernels, 0});
}
