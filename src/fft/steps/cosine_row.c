/* One cosine or sine transform, with whatever algorithm suits its core. */
#include "base/checked.h"
#include "fft/ranges.h"
#include "fft/steps/cosine.h"

typedef struct {
    step base;
    const kernel_table *kernels;
    const step *core;
    cosine_edge entry, exit;
    edge_kernel *enter, *leave;
    size_t before, after; /* where the core's input and output stand in the work */
    workers threads;
} cosine_row_step;

typedef struct {
    edge_kernel *kernel;
    const edge *shape;
    const void *in;
    void *out;
} shared_edge;

static void run_edge(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const shared_edge *job = context;
    job->kernel(job->shape, job->in, job->out, first, end);
}

static void enter(const cosine_row_step *self, const void *in, void *core) {
    const shared_edge job = {self->enter, &self->entry.bulk, in, core};
    ranges_run(self->threads, job.shape->count, MAX_LANES, run_edge, &job);
    for (size_t i = 0; i < self->entry.end_count; i++) {
        const loose_end *end = &self->entry.ends[i];
        put_real(self->kernels, core, end->core,
                 end->weight * get_real(self->kernels, in, end->signal));
    }
}

static void leave(const cosine_row_step *self, const void *core, void *out) {
    const shared_edge job = {self->leave, &self->exit.bulk, core, out};
    ranges_run(self->threads, job.shape->count, MAX_LANES, run_edge, &job);
    for (size_t i = 0; i < self->exit.end_count; i++) {
        const loose_end *end = &self->exit.ends[i];
        put_real(self->kernels, out, end->signal,
                 end->weight * get_real(self->kernels, core, end->core));
    }
}

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const cosine_row_step *self = (const cosine_row_step *)base;
    char *before = (char *)work + self->before;
    char *after = (char *)work + self->after;
    for (size_t item = 0; item < count; item++) {
        enter(self, (const char *)in + item * base->in_bytes, before);
        self->core->run(self->core, before, after, work, 1);
        leave(self, after, (char *)out + item * base->out_bytes);
    }
}

static void add_twiddles(planner *plan, const cosine_method *method, cosine_row_step *self) {
    const kernel_table *kernels = self->kernels;
    void *cosines = planner_table(plan, method->twiddle_count, kernels->real_bytes);
    void *sines = planner_table(plan, method->twiddle_count, kernels->real_bytes);
    self->entry.bulk.cosines = self->exit.bulk.cosines = cosines;
    self->entry.bulk.sines = self->exit.bulk.sines = sines;
    root_table roots;
    if (method->twiddle_count > 0 && planner_roots(plan, method->order, &roots)) {
        for (size_t i = 0; i < method->twiddle_count; i++) {
            const root twiddle = cosine_twiddle(method, &roots, i);
            put_real(kernels, cosines, i, twiddle.re);
            put_real(kernels, sines, i, twiddle.im);
        }
        roots_destroy(&roots);
    }
}

const step *cosine_row_around(planner *plan, const problem *task, const kernel_table *kernels,
                              const cosine_method *method, const step *core) {
    cosine_row_step *self = planner_node(plan, sizeof *self);
    if (self == NULL || core == NULL) {
        return NULL;
    }
    /* The exit may read one real past the core's output. */
    const size_t room = work_part(1, size_max(core->in_bytes, core->out_bytes) + sizeof(double));
    const size_t after =
        size_add(core->work_bytes, method->entry.bulk.form == EDGE_HALVES ? 0 : room);
    *self = (cosine_row_step){step_for(task, kernels, run, size_add(after, room)),
                              kernels,
                              core,
                              method->entry,
                              method->exit,
                              cosine_kernels(kernels)->enter[method->entry.bulk.form],
                              cosine_kernels(kernels)->leave[method->exit.bulk.form],
                              core->work_bytes,
                              after,
                              planner_workers(plan, threads_worth(task->threads, room))};
    add_twiddles(plan, method, self);
    return &self->base;
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const cosine_method method = cosine_method_for(task);
    return cosine_row_around(plan, task, chosen->kernels, &method, axis_build(plan, &method.core));
}

void cosine_row_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                      recipe *best) {
    if (task->inner > 1 || task->is_spaced) {
        return;
    }
    const cosine_method method = cosine_method_for(task);
    const size_t count = method.entry.bulk.count;
    /* The core costs the same with any edges, so only the widest that fit are offered. */
    size_t set = 0;
    while (set < plan->kernel_count && plan->kernels[set]->lanes > count) {
        set++;
    }
    if (set < plan->kernel_count && plan->kernels[set] == kernels) {
        const double core = axis_choose(plan, &method.core).cost;
        recipe_offer(best,
                     (recipe){cosine_row_cost(kernels, task->length, core), build, kernels, 0});
    }
}
