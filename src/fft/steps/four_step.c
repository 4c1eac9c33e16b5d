/* One complex transform of rows·columns points in two sweeps. The first transforms strips of
 * columns and writes them, twiddled, as rows; the second transforms the columns of that in place.
 */
#include <math.h>

#include "base/checked.h"
#include "fft/lanes/strips.h"
#include "fft/ranges.h"
#include "fft/steps/head.h"
#include "fft/steps/step.h"

enum { LONGEST_SEARCH = 1 << 16, DIVISORS_TRIED = 4 };

typedef struct {
    step base;
    const passes *core;
    const step *second;
    size_t columns, width, strips;
    /* For each vector of columns, coarse twiddles and then fine ones: see `twiddle_and_transpose`
     * in kernels.h. */
    const char *twiddles;
    size_t coarse_count, twiddle_count;
    unsigned shift;
    size_t data_bytes, worker_bytes;
    size_t shared_bytes; /* of the work; after them is room for a signal, needed if in == out */
    workers threads;
} four_step;

typedef struct {
    const four_step *self;
    const char *in;
    char *out, *work;
} first_sweep;

static void run_strips(const void *context, size_t first, size_t end, unsigned worker) {
    const first_sweep *job = context;
    const four_step *self = job->self;
    const passes *core = self->core;
    const kernel_table *kernels = core->kernels;
    const size_t lanes = kernels->lanes;
    const size_t element = element_bytes(kernels);
    char *data = job->work + worker * self->worker_bytes;
    for (size_t index = first; index < end; index++) {
        const size_t start = index * self->width;
        const strip shape = {index + 1 == self->strips ? self->columns - start : self->width,
                             self->columns, strip_pitch(core), 0};
        const size_t level =
            strip_gather(core, job->in + start * complex_bytes(kernels), data, &shape);
        for (size_t vector = 0; vector * lanes < shape.columns; vector++) {
            char *array = data + vector * shape.pitch * element;
            passes_run(core, array, level, core->count, data + self->data_bytes);
            const size_t column = size_min(start + vector * lanes, self->columns - lanes);
            const char *coarse =
                self->twiddles + (start / lanes + vector) * self->twiddle_count * element;
            kernels->twiddle_and_transpose(
                array, job->out + column * core->length * complex_bytes(kernels), core->length,
                coarse, coarse + self->coarse_count * element, self->shift);
        }
    }
}

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const four_step *self = (const four_step *)base;
    for (size_t item = 0; item < count; item++) {
        char *result = (char *)out + item * base->out_bytes;
        const first_sweep job = {self, (const char *)in + item * base->in_bytes,
                                 in == out ? (char *)work + self->shared_bytes : result, work};
        ranges_run(self->threads, self->strips, 1, run_strips, &job);
        self->second->run(self->second, job.out, result, work, 1);
    }
}

static void build_twiddles(planner *plan, four_step *self, const problem *task) {
    const kernel_table *kernels = self->core->kernels;
    const size_t rows = self->core->length;
    while (rows >> self->shift >> self->shift > 3) {
        self->shift++;
    }
    self->coarse_count = size_ceil_div(rows, (size_t)1 << self->shift);
    self->twiddle_count = self->coarse_count + ((size_t)1 << self->shift);
    const size_t vectors = size_ceil_div(self->columns, kernels->lanes);
    void *table = planner_table(plan, vectors * self->twiddle_count, element_bytes(kernels));
    self->twiddles = table;
    root_table roots;
    if (!planner_roots(plan, task->length, &roots)) {
        return;
    }
    for (size_t vector = 0; vector < vectors; vector++) {
        for (size_t lane = 0; lane < kernels->lanes; lane++) {
            const size_t column = strip_column(kernels, self->columns, vector, lane);
            for (size_t i = 0; i < self->twiddle_count; i++) {
                const root value =
                    i < self->coarse_count
                        ? root_scaled(roots_get(&roots, column * (i << self->shift)), task->scale)
                        : roots_offset(&roots, column * (i - self->coarse_count), 1);
                put_lane(kernels, table, vector * self->twiddle_count + i, lane,
                         root_directed(value, task->inverse));
            }
        }
    }
    roots_destroy(&roots);
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const size_t rows = chosen->factor;
    const size_t columns = task->length / rows;
    four_step *self = planner_node(plan, sizeof *self);
    const passes *core = passes_build(plan, kernels, rows, 1, use_for(task->inverse));
    const problem rest = {FFTK_C2C, task->inverse, columns, rows, 1, 1, .threads = task->threads};
    const step *second = columns_build(plan, &rest, chosen);
    if (second == NULL) {
        return NULL;
    }
    self->core = core;
    self->second = second;
    self->columns = columns;
    self->width = strip_width(kernels, rows);
    self->strips = (columns + self->width - kernels->lanes) / self->width;
    build_twiddles(plan, self, task);
    self->data_bytes =
        work_part((self->width / kernels->lanes + 1) * strip_pitch(core), element_bytes(kernels));
    self->worker_bytes = size_add(self->data_bytes, work_part(1, core->scratch_bytes));
    self->threads = planner_workers(
        plan, threads_worth((unsigned)size_min(task->threads, self->strips), second->in_bytes));
    self->shared_bytes =
        size_max(size_mul(self->threads.count, self->worker_bytes), second->work_bytes);
    self->base =
        step_for(task, kernels, run, size_add(self->shared_bytes, work_part(1, second->in_bytes)));
    return &self->base;
}

static void offer_split(const planner *plan, const kernel_table *kernels, size_t rows,
                        size_t columns, recipe *best) {
    if (columns >= kernels->lanes) {
        const double cost =
            four_step_cost(kernels, rows, columns, columns_sweep_cost(plan, kernels, rows, columns),
                           columns_sweep_cost(plan, kernels, columns, rows));
        recipe_offer(best, (recipe){cost, build, kernels, rows});
    }
}

void four_step_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                     recipe *best) {
    if (!is_complex_row(task)) {
        return;
    }
    size_t factor = size_min((size_t)sqrt((double)task->length), LONGEST_SEARCH);
    for (size_t tried = 0; factor > 1 && tried < DIVISORS_TRIED; factor--) {
        if (task->length % factor == 0) {
            offer_split(plan, kernels, factor, task->length / factor, best);
            offer_split(plan, kernels, task->length / factor, factor, best);
            tried++;
        }
    }
}
