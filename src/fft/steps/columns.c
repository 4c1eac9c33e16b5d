/* Complex transforms along a strided axis, with adjacent columns in the lanes. Each strip is copied
 * to scratch by its first pass and back by its last, so it can be done in place. */
#include <math.h>

#include "base/checked.h"
#include "fft/lanes/strips.h"
#include "fft/ranges.h"
#include "fft/steps/step.h"

typedef struct {
    step base;
    const passes *core;
    size_t inner, width, strips; /* the last strip also takes what is less than a vector */
    size_t in_step, out_step;    /* from row to row, in complex numbers */
    size_t data_bytes, worker_bytes;
    double scale;
    workers threads;
} columns_step;

typedef struct {
    const columns_step *self;
    const char *in;
    char *out, *work;
} shared_strips;

static void run_strip(const columns_step *self, const void *in, void *out, char *data,
                      strip shape) {
    const passes *core = self->core;
    const kernel_table *kernels = core->kernels;
    const size_t first = strip_gather(core, in, data, &shape);
    const strip_exit exit = strip_find_exit(core, first);
    char *array = data;
    for (size_t column = 0; column < shape.columns; column += kernels->lanes) {
        if (self->scale != 1) {
            kernels->scale(array, core->length, self->scale);
        }
        passes_run(core, array, first, exit.level, data + self->data_bytes);
        array += shape.pitch * element_bytes(kernels);
    }
    shape.ahead = in != out ? shape.ahead : 0; /* or the first pass has fetched it */
    shape.row_step = self->out_step;
    exit.kernel(data, out, &shape, exit.twiddles, exit.span, exit.span);
}

static void run_strips(const void *context, size_t first, size_t end, unsigned worker) {
    const shared_strips *job = context;
    const columns_step *self = job->self;
    /* In place, an earlier step has left much of the item in the caches. */
    const bool is_far = self->base.in_bytes > (job->in == job->out ? FAR_CACHE / 4 : MIDDLE_CACHE);
    size_t item = first / self->strips;
    size_t index = first % self->strips;
    for (; first < end; first++) {
        const size_t column = index * self->width;
        const bool is_last = ++index == self->strips;
        const strip shape = {is_last ? self->inner - column : self->width, self->in_step,
                             strip_pitch(self->core), is_far && !is_last ? self->width : 0};
        const size_t offset =
            item * self->base.in_bytes + column * complex_bytes(self->core->kernels);
        run_strip(self, job->in + offset, job->out + offset,
                  job->work + worker * self->worker_bytes, shape);
        item += is_last;
        index = is_last ? 0 : index;
    }
}

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const columns_step *self = (const columns_step *)base;
    const shared_strips job = {self, in, out, work};
    ranges_run(self->threads, count * self->strips, 1, run_strips, &job);
}

const step *columns_build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    columns_step *self = planner_node(plan, sizeof *self);
    const passes *core = passes_build(plan, kernels, task->length, 1, use_for(task->inverse));
    if (core == NULL) {
        return NULL;
    }
    self->core = core;
    self->inner = task->inner;
    self->in_step = (size_t)problem_input(task).apart.value / 2;
    self->out_step = (size_t)problem_output(task).apart.value / 2;
    self->width = strip_width(kernels, task->length);
    self->strips = size_max((task->inner + self->width - kernels->lanes) / self->width, 1);
    const size_t last = task->inner - (self->strips - 1) * self->width;
    const size_t widest = self->strips > 1 ? size_max(last, self->width) : last;
    self->data_bytes = work_part(size_ceil_div(widest, kernels->lanes) * strip_pitch(core),
                                 element_bytes(kernels));
    self->worker_bytes = size_add(self->data_bytes, work_part(1, core->scratch_bytes));
    self->scale = task->scale;
    self->base = step_for(task, kernels, run, 0);
    self->threads = planner_workers(
        plan, threads_worth((unsigned)size_min(task->threads, self->strips * task->items),
                            self->base.in_bytes * task->items));
    self->base.work_bytes = size_mul(self->threads.count, self->worker_bytes);
    return &self->base;
}

double columns_sweep_cost(const planner *plan, const kernel_table *kernels, size_t length,
                          size_t inner) {
    if (inner < half_lanes(kernels) || !passes_can_hold(length)) {
        return INFINITY;
    }
    return columns_cost(kernels, length, inner, radices_choose(plan, kernels, length, false).cost);
}

void columns_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                   recipe *best) {
    const bool are_adjacent =
        is_in_columns(problem_input(task)) && is_in_columns(problem_output(task));
    if (task->kind == FFTK_C2C && (!task->is_spaced || (are_adjacent && !runs_backwards(task)))) {
        const double cost =
            columns_sweep_cost(plan, kernels, task->length, task->inner) / (double)task->inner;
        recipe_offer(best, (recipe){cost, columns_build, kernels, 0});
    }
}
