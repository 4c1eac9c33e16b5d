/* Signals that suit no other algorithm as they lie, such as the two channels of a recording. They
 * are transformed as rows, a few at a time. A side that is not such rows already is copied. */
#include "base/checked.h"
#include "fft/ranges.h"
#include "fft/steps/spaced.h"
#include "fft/steps/step.h"

typedef struct {
    bool is_copied;
    ptrdiff_t value_step; /* in values */
    ptrdiff_t signal_bytes;
    size_t value_bytes;
} staged_side;

typedef struct {
    step base;
    const step *rows;
    size_t inner, group;
    staged_side from, to;
    size_t before, after, worker_bytes; /* the copies follow the work of the rows */
    workers threads;
} staged_step;

typedef struct {
    const staged_step *self;
    const char *in;
    char *out, *work;
    size_t signals;
} shared_groups;

static ptrdiff_t offset_of(const staged_step *self, const staged_side *side, size_t item_bytes,
                           size_t signal) {
    return signal < self->inner ? (ptrdiff_t)signal * side->signal_bytes
                                : (ptrdiff_t)(signal / self->inner * item_bytes) +
                                      (ptrdiff_t)(signal % self->inner) * side->signal_bytes;
}

static void run_group(const shared_groups *job, size_t first, size_t count, char *work) {
    const staged_step *self = job->self;
    const step *rows = self->rows;
    char *before = work + self->before;
    char *after = work + self->after;
    for (size_t s = 0; self->from.is_copied && s < count; s++) {
        copy_signal(before + s * rows->in_bytes, 1,
                    job->in + offset_of(self, &self->from, self->base.in_bytes, first + s),
                    self->from.value_step, rows->in_bytes, self->from.value_bytes);
    }
    rows->run(rows,
              self->from.is_copied ? before : job->in + (ptrdiff_t)first * self->from.signal_bytes,
              self->to.is_copied ? after : job->out + (ptrdiff_t)first * self->to.signal_bytes,
              work, count);
    for (size_t s = 0; self->to.is_copied && s < count; s++) {
        copy_signal(job->out + offset_of(self, &self->to, self->base.out_bytes, first + s),
                    self->to.value_step, after + s * rows->out_bytes, 1, rows->out_bytes,
                    self->to.value_bytes);
    }
}

static void run_groups(const void *context, size_t first, size_t end, unsigned worker) {
    const shared_groups *job = context;
    const size_t group = job->self->group;
    for (size_t signal = first * group; signal < end * group; signal += group) {
        run_group(job, signal, size_min(group, job->signals - signal),
                  job->work + worker * job->self->worker_bytes);
    }
}

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const staged_step *self = (const staged_step *)base;
    const shared_groups job = {self, in, out, work, count * self->inner};
    ranges_run(self->threads, size_ceil_div(job.signals, self->group), 1, run_groups, &job);
}

static problem rows_problem(const problem *task, size_t group) {
    problem rows = *task;
    rows.inner = 1;
    rows.items = group;
    rows.is_spaced = false;
    return rows;
}

static bool is_copied(signals side, size_t group) {
    return !is_in_rows(side) ||
           (group > 1 && side.apart.signal != (ptrdiff_t)(side.values * side.parts));
}

static staged_side side_for(const problem *task, signals side, size_t group, size_t real_bytes) {
    return (staged_side){!task->is_spaced || is_copied(side, group),
                         side.apart.value / (ptrdiff_t)side.parts,
                         side.apart.signal * (ptrdiff_t)real_bytes, side.parts * real_bytes};
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const size_t group = chosen->factor;
    const step base = step_for(task, kernels, run, 0);
    const unsigned threads = threads_worth(task->threads, base.in_bytes * task->items);
    const bool shares = has_items_for(threads, task->inner * task->items / group);
    problem each = rows_problem(task, group);
    each.threads = shares ? 1 : task->threads;
    staged_step *self = planner_node(plan, sizeof *self);
    const step *rows = axis_build(plan, &each);
    if (rows == NULL) {
        return NULL;
    }
    *self = (staged_step){base,
                          rows,
                          task->inner,
                          group,
                          side_for(task, problem_input(task), group, kernels->real_bytes),
                          side_for(task, problem_output(task), group, kernels->real_bytes),
                          rows->work_bytes,
                          .threads = planner_workers(plan, shares ? threads : 1)};
    self->after = size_add(self->before, work_part(self->from.is_copied * group, rows->in_bytes));
    self->worker_bytes =
        size_add(self->after, work_part(self->to.is_copied * group, rows->out_bytes));
    self->base.work_bytes = size_mul(self->threads.count, self->worker_bytes);
    return &self->base;
}

static void offer_group(const planner *plan, const problem *task, size_t group, recipe *best) {
    const problem rows = rows_problem(task, group);
    const signals sides[] = {problem_input(task), problem_output(task)};
    double cost = axis_choose(plan, &rows).cost;
    for (size_t i = 0; i < 2; i++) {
        cost += staged_cost(task->length, is_copied(sides[i], group), is_in_rows(sides[i]));
    }
    recipe_offer(best, (recipe){cost, build, plan->kernels[0], group});
}

void staged_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                  recipe *best) {
    if (kernels != plan->kernels[0] ||
        (!task->is_spaced && (task->inner == 1 || task->inner >= MAX_LANES))) {
        return;
    }
    const size_t fitting = NEAR_CACHE / (task->length * complex_bytes(kernels));
    const size_t at_once = task->is_spaced ? task->inner : task->items * task->inner;
    const size_t group = size_min(size_max(fitting, 1), at_once);
    offer_group(plan, task, group, best);
    if (task->is_spaced && group > 1) {
        offer_group(plan, task, 1, best);
    }
}
