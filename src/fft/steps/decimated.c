/* One complex transform of r·m points, where r is small and m is prime: every
 * r-th value goes to a row, each row has its own best algorithm, and butterflies down the columns
 * finish. */
#include "base/checked.h"
#include "fft/factors.h"
#include "fft/steps/spaced.h"
#include "fft/steps/step.h"

/* Rows that would fill the lanes can still be quicker one by one, if they go in blocks. */
enum { MOST_ROWS = 64 };

typedef struct {
    step base;
    const kernel_table *kernels;
    const step *row, *columns;
    size_t radix, row_length;
    const void *twiddles; /* of all rows but the first, whose are 1 */
    size_t signal_bytes;  /* the work starts with a signal and a row */
} decimated_step;

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const decimated_step *self = (const decimated_step *)base;
    const size_t value_bytes = complex_bytes(self->kernels);
    const size_t row_bytes = self->row->in_bytes;
    char *row = (char *)work + self->signal_bytes;
    char *rest = row + work_part(1, row_bytes);
    for (size_t offset = 0; offset < count * base->in_bytes; offset += base->in_bytes) {
        for (size_t j = 0; j < self->radix; j++) {
            copy_signal(row, 1, (const char *)in + offset + j * value_bytes, (ptrdiff_t)self->radix,
                        row_bytes, value_bytes);
            self->row->run(self->row, row, (char *)work + j * row_bytes, rest, 1);
        }
        self->kernels->multiply_signal((char *)work + row_bytes, self->twiddles,
                                       (self->radix - 1) * self->row_length);
        self->columns->run(self->columns, work, (char *)out + offset, rest, 1);
    }
}

static const void *build_twiddles(planner *plan, const problem *task, const kernel_table *kernels,
                                  size_t radix) {
    const size_t length = task->length / radix;
    void *table = planner_table(plan, task->length - length, complex_bytes(kernels));
    root_table roots;
    if (!planner_roots(plan, task->length, &roots)) {
        return NULL;
    }
    for (size_t j = 1; j < radix; j++) {
        for (size_t k = 0; k < length; k++) {
            put_complex(kernels, table, (j - 1) * length + k,
                        root_directed(roots_get(&roots, j * k), task->inverse));
        }
    }
    roots_destroy(&roots);
    return table;
}

static problem row_problem(const problem *task, size_t radix) {
    return (problem){FFTK_C2C, task->inverse, task->length / radix,    1,
                     1,        task->scale,   .threads = task->threads};
}

static problem columns_problem(const problem *task, size_t radix) {
    return (problem){FFTK_C2C, task->inverse,           radix, task->length / radix, 1,
                     1,        .threads = task->threads};
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const size_t radix = chosen->factor;
    const problem along = row_problem(task, radix);
    const problem down = columns_problem(task, radix);
    decimated_step *self = planner_node(plan, sizeof *self);
    const step *row = axis_build(plan, &along);
    const step *columns = axis_build(plan, &down);
    if (row == NULL || columns == NULL) {
        return NULL;
    }
    const size_t signal_bytes = work_part(1, columns->in_bytes);
    const size_t work_bytes = size_add(signal_bytes + work_part(1, row->in_bytes),
                                       size_max(row->work_bytes, columns->work_bytes));
    *self = (decimated_step){
        step_for(task, kernels, run, work_bytes),   kernels,     row, columns, radix, along.length,
        build_twiddles(plan, task, kernels, radix), signal_bytes};
    return &self->base;
}

void decimated_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                     recipe *best) {
    if (!is_complex_row(task) || kernels != plan->kernels[0]) {
        return;
    }
    for (size_t radix = 2; radix <= MOST_ROWS && radix * MAX_LANES < task->length; radix++) {
        if (task->length % radix == 0 &&
            (radix <= MAX_LANES || task->length / radix <= plan->largest_direct) &&
            is_prime(task->length / radix)) {
            const problem along = row_problem(task, radix);
            const problem down = columns_problem(task, radix);
            const double cost =
                decimated_cost(kernels, radix, task->length, axis_choose(plan, &along).cost,
                               axis_choose(plan, &down).cost);
            recipe_offer(best, (recipe){cost, build, kernels, radix});
        }
    }
}
