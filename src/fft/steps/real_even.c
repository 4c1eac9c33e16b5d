/* One real transform of even length: see real.h. */
#include "base/checked.h"
#include "base/memory.h"
#include "fft/ranges.h"
#include "fft/steps/real.h"

typedef struct {
    step base;
    const kernel_table *kernels;
    const step *paired;
    recombination with;
    workers threads;
    bool is_stream;
    bool has_room; /* for the complex transform in the work */
} real_even_step;

typedef struct {
    const real_even_step *self;
    const void *in;
    void *out;
    upcoming next;
} shared_bins;

static void recombine_range(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const shared_bins *job = context;
    job->self->kernels->recombine(job->in, job->out, &job->self->with, first, end, job->next);
}

static void recombine(const real_even_step *self, const void *in, void *out, upcoming next) {
    const shared_bins job = {self, in, out, next};
    ranges_run(self->threads, self->with.half / 2, MAX_LANES, recombine_range, &job);
}

static void run_from_real(const step *base, const void *in, void *out, void *work, size_t count) {
    const real_even_step *self = (const real_even_step *)base;
    for (size_t item = 0; item < count; item++) {
        char *bins = (char *)out + item * base->out_bytes;
        const char *samples = (const char *)in + item * base->in_bytes;
        /* Most rows of bins straddle cache lines, so a short one is written only once. */
        const bool is_aside = self->has_room && (uintptr_t)bins % CACHE_LINE != 0;
        char *pairs = is_aside ? (char *)work + self->paired->work_bytes : bins;
        self->paired->run(self->paired, samples, pairs, work, 1);
        recombine(self, pairs, bins,
                  upcoming_item(base, samples, bins, self->is_stream && item + 1 < count));
    }
}

static void run_to_real(const step *base, const void *in, void *out, void *work, size_t count) {
    const real_even_step *self = (const real_even_step *)base;
    char *pairs = (char *)work + self->paired->work_bytes;
    for (size_t item = 0; item < count; item++) {
        const char *bins = (const char *)in + item * base->in_bytes;
        char *samples = (char *)out + item * base->out_bytes;
        recombine(self, bins, pairs,
                  upcoming_item(base, bins, samples, self->is_stream && item + 1 < count));
        self->paired->run(self->paired, pairs, samples, work, 1);
    }
}

/* (1 − i·w) / 2, or its conjugate */
static inline root recombination_factor(const problem *task, root w) {
    return root_directed((root){0.5 + 0.5 * w.im, -0.5 * w.re}, task->inverse);
}

recombination recombination_build(planner *plan, const kernel_table *kernels, const problem *task) {
    const size_t count = size_min(task->length / 4 + MAX_LANES, task->length / 2);
    void *factors = planner_table(plan, count + 1, complex_bytes(kernels));
    const recombination built = {factors, task->length / 2,
                                 task->inverse == (task->kind == FFTK_R2C), task->kind == FFTK_C2R};
    root_table roots;
    if (!planner_roots(plan, task->length, &roots)) {
        return built;
    }
    const size_t quarter = task->length % 4 == 0 ? task->length / 4 : 0;
    for (size_t k = 0; k <= count; k = 2 * k >= quarter && k + 1 < quarter ? quarter : k + 1) {
        const root w = roots_get(&roots, k);
        put_complex(kernels, factors, k, recombination_factor(task, w));
        if (2 * k < quarter) { /* one root serves two octants */
            put_complex(kernels, factors, quarter - k,
                        recombination_factor(task, (root){-w.im, -w.re}));
        }
    }
    roots_destroy(&roots);
    return built;
}

static problem paired_problem(const problem *task) {
    const double scale = task->kind == FFTK_C2R ? 2 * task->scale : task->scale;
    return (problem){FFTK_C2C, task->inverse, task->length / 2,        1,
                     1,        scale,         .threads = task->threads};
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const problem half = paired_problem(task);
    real_even_step *self = planner_node(plan, sizeof *self);
    const step *paired = axis_build(plan, &half);
    if (paired == NULL) {
        return NULL;
    }
    const bool has_room = task->kind == FFTK_C2R || paired->in_bytes <= NEAR_CACHE / 2;
    const step base = step_for(task, kernels, task->kind == FFTK_R2C ? run_from_real : run_to_real,
                               size_add(paired->work_bytes, work_part(has_room, paired->in_bytes)));
    *self =
        (real_even_step){base,
                         kernels,
                         paired,
                         recombination_build(plan, kernels, task),
                         planner_workers(plan, threads_worth(task->threads, paired->in_bytes / 2)),
                         is_stream(task, &base, MIDDLE_CACHE),
                         has_room};
    return &self->base;
}

void real_even_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                     recipe *best) {
    if (is_paired(task) && task->inner == 1 && kernels == plan->kernels[0]) {
        const problem half = paired_problem(task);
        const double cost = real_even_cost(kernels, half.length, axis_choose(plan, &half).cost);
        recipe_offer(best, (recipe){cost, build, kernels, 0});
    }
}
