/* Transforms along a strided axis with too few columns to fill the lanes, such as the two channels
 * of a recording: the signals are copied to rows, transformed there, and copied back. */
#include "base/checked.h"
#include "fft/steps/spaced.h"
#include "fft/steps/step.h"

typedef struct {
    step base;
    const step *rows;
    size_t inner, group;
    size_t in_value_bytes, out_value_bytes;
} staged_step;

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const staged_step *self = (const staged_step *)base;
    const step *rows = self->rows;
    const size_t inner = self->inner;
    char *before = (char *)work + rows->work_bytes;
    char *after = before + work_part(self->group, rows->in_bytes);
    for (size_t first = 0; first < count * inner; first += self->group) {
        const size_t end = size_min(first + self->group, count * inner);
        for (size_t s = first; s < end; s++) {
            const size_t at = s / inner * base->in_bytes + s % inner * self->in_value_bytes;
            copy_signal(before + (s - first) * rows->in_bytes, 1, (const char *)in + at, inner,
                        rows->in_bytes, self->in_value_bytes);
        }
        rows->run(rows, before, after, work, end - first);
        for (size_t s = first; s < end; s++) {
            const size_t at = s / inner * base->out_bytes + s % inner * self->out_value_bytes;
            copy_signal((char *)out + at, inner, after + (s - first) * rows->out_bytes, 1,
                        rows->out_bytes, self->out_value_bytes);
        }
    }
}

static problem rows_problem(const problem *task, const kernel_table *kernels) {
    problem rows = *task;
    rows.inner = 1;
    const size_t fitting = NEAR_CACHE / (task->length * complex_bytes(kernels));
    rows.items = size_min(size_max(fitting, 1), task->items * task->inner);
    return rows;
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const problem group = rows_problem(task, kernels);
    staged_step *self = planner_node(plan, sizeof *self);
    const step *rows = axis_build(plan, &group);
    if (rows == NULL) {
        return NULL;
    }
    const size_t copies =
        size_add(work_part(group.items, rows->in_bytes), work_part(group.items, rows->out_bytes));
    *self = (staged_step){step_for(task, kernels, run, size_add(rows->work_bytes, copies)),
                          rows,
                          task->inner,
                          group.items,
                          kernels->real_bytes * (task->kind == FFTK_R2C ? 1 : 2),
                          kernels->real_bytes * (task->kind == FFTK_C2R ? 1 : 2)};
    return &self->base;
}

void staged_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                  recipe *best) {
    if (task->inner > 1 && task->inner < MAX_LANES && kernels == plan->kernels[0]) {
        const problem group = rows_problem(task, kernels);
        const double cost = staged_cost(task->length, axis_choose(plan, &group).cost);
        recipe_offer(best, (recipe){cost, build, kernels, 0});
    }
}
