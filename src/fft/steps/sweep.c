#include "fft/steps/sweep.h"

#include "base/checked.h"
#include "fft/ranges.h"

typedef struct {
    size_t count;
    ptrdiff_t in, out; /* in reals */
} loop;

typedef struct {
    step base;
    const step *child;
    size_t child_items;
    ptrdiff_t real_bytes;
    workers threads;
    size_t places, depth;
    loop loops[]; /* the outermost first */
} loops_step;

typedef struct {
    const loops_step *self;
    const char *in;
    char *out, *work;
} shared_places;

static void run_places(const void *context, size_t first, size_t end, unsigned worker) {
    const shared_places *job = context;
    const loops_step *self = job->self;
    for (size_t place = first; place < end; place++) {
        ptrdiff_t in = 0;
        ptrdiff_t out = 0;
        size_t left = place;
        for (size_t level = self->depth; level-- > 0;) {
            const loop *one = &self->loops[level];
            const size_t index = level > 0 ? left % one->count : left;
            left = level > 0 ? left / one->count : 0;
            in += (ptrdiff_t)index * one->in;
            out += (ptrdiff_t)index * one->out;
        }
        self->child->run(self->child, job->in + in * self->real_bytes,
                         job->out + out * self->real_bytes,
                         job->work + worker * self->child->work_bytes, self->child_items);
    }
}

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    (void)count;
    const loops_step *self = (const loops_step *)base;
    const shared_places job = {self, in, out, work};
    ranges_run(self->threads, self->places, 1, run_places, &job);
}

static bool continues(ptrdiff_t outer, ptrdiff_t inner, size_t count) {
    return outer == inner * (ptrdiff_t)count;
}

/* A loop for each axis but one. Axes that follow on from each other share a loop. */
static loops_step *gather_loops(planner *plan, const strided *tensor, size_t left_out) {
    loops_step *self = planner_node(plan, sizeof *self + tensor->rank * sizeof(loop));
    if (self == NULL) {
        return NULL;
    }
    self->places = 1;
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        if (axis == left_out || tensor->shape[axis] == 1) {
            continue;
        }
        loop next = {tensor->shape[axis], tensor->in[axis], tensor->out[axis]};
        self->places *= next.count;
        const loop *outer = &self->loops[size_max(self->depth, 1) - 1];
        if (self->depth > 0 && continues(outer->in, next.in, next.count) &&
            continues(outer->out, next.out, next.count)) {
            next.count *= outer->count;
            self->depth--;
        }
        self->loops[self->depth++] = next;
    }
    return self;
}

static const step *finish(planner *plan, loops_step *self, const step *child, size_t child_items,
                          unsigned threads) {
    if (self == NULL || child == NULL) {
        return NULL;
    }
    self->base = (step){.run = run, .work_bytes = size_mul(threads, child->work_bytes)};
    self->child = child;
    self->child_items = child_items;
    self->real_bytes = (ptrdiff_t)plan->kernels[0]->real_bytes;
    self->threads = planner_workers(plan, threads);
    return self->depth == 0 && child_items == 1 ? child : &self->base;
}

const step *loops_build(planner *plan, const strided *tensor, const step *child, unsigned threads) {
    return finish(plan, gather_loops(plan, tensor, MAX_AXES), child, 1, threads);
}

static bool lies_as(spacing given, signals dense, size_t count) {
    return given.value == dense.apart.value && (count == 1 || given.signal == dense.apart.signal);
}

const step *sweep_build(planner *plan, const strided *tensor, size_t axis, problem task) {
    loops_step *self = gather_loops(plan, tensor, axis);
    if (self == NULL) {
        return NULL;
    }
    const size_t bytes = self->places * task.length * complex_bytes(plan->kernels[0]);
    const unsigned threads = threads_worth(task.threads, bytes);
    /* The innermost loop is left to the algorithm. */
    const loop across = self->depth > 0 ? self->loops[--self->depth] : (loop){.count = 1};
    self->places /= across.count;
    const bool shares = has_items_for(threads, self->places);
    task.threads = shares ? 1 : task.threads;
    task.inner = 1;
    task.items = across.count;
    task.in = (spacing){tensor->in[axis], across.in};
    task.out = (spacing){tensor->out[axis], across.out};
    if (lies_as(task.in, problem_input(&task), across.count) &&
        lies_as(task.out, problem_output(&task), across.count)) {
        const bool shares_rows = !shares && has_items_for(threads, across.count);
        task.threads = shares_rows ? 1 : task.threads;
        const step *rows = axis_plan(plan, &task);
        return finish(plan, self, shares_rows ? shared_build(plan, rows, threads) : rows,
                      across.count, shares ? threads : 1);
    }
    task.is_spaced = true;
    task.inner = across.count;
    task.items = 1;
    return finish(plan, self, axis_plan(plan, &task), 1, shares ? threads : 1);
}
