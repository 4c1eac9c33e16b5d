/* Separate items on separate threads. */
#include "base/checked.h"
#include "fft/ranges.h"
#include "fft/steps/step.h"

typedef struct {
    step base;
    const step *child;
    workers threads;
} shared_step;

typedef struct {
    const step *child;
    const char *in;
    char *out, *work;
} shared_items;

static void run_items(const void *context, size_t first, size_t end, unsigned worker) {
    const shared_items *job = context;
    const step *child = job->child;
    child->run(child, job->in + first * child->in_bytes, job->out + first * child->out_bytes,
               job->work + worker * child->work_bytes, end - first);
}

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const shared_step *self = (const shared_step *)base;
    const shared_items job = {self->child, in, out, work};
    /* Many items go in whole bundles. */
    const size_t grain = count / MAX_LANES / MAX_LANES >= self->threads.count ? MAX_LANES : 1;
    ranges_run(self->threads, count, grain, run_items, &job);
}

const step *shared_build(planner *plan, const step *child, unsigned threads) {
    shared_step *self = planner_node(plan, sizeof *self);
    if (self == NULL || child == NULL) {
        return NULL;
    }
    const step base = {run, child->in_bytes, child->out_bytes,
                       size_mul(threads, child->work_bytes)};
    *self = (shared_step){base, child, planner_workers(plan, threads)};
    return &self->base;
}
