/* One long real transform of odd length r·m, in half the work of a complex one. Sample n belongs to
 * phase n mod r. Two phases at a time make a complex row, which has its own best algorithm. Then a
 * block of bins at a time is separated into phases, twiddled, and transformed across them. Half of
 * those results are the conjugates of bins that no block reaches. The way to samples is the same
 * backwards. */
#include "fft/real_decimated.h"

#include <math.h>

#include "base/checked.h"
#include "fft/steps/real.h"
#include "fft/steps/spaced.h"

ISA_TABLES(real_decimated_table, real_decimated);

enum { MOST_PHASES = 1 << 16, DIVISORS_TRIED = 6 };

/* The samples are transposed, and the bins finished, in blocks of about this size. */
enum { BLOCK_BYTES = 128 << 10, NARROWEST_BLOCK = 2 * MAX_LANES };

typedef struct {
    step base;
    const kernel_table *kernels;
    const real_decimated_table *in_vectors, *one_by_one;
    const step *rows, *across;
    size_t phases, blocks;
    phase_block shape; /* of the first block, whose coarse twiddles the others' follow */
    size_t pairs_bytes, block_bytes; /* the work starts with the pairs */
    workers threads;
} real_decimated_step;

typedef struct {
    const real_decimated_step *self;
    const char *in;
    char *out, *work;
} shared_signal;

/* The steps count reals, and with a constant size each pair is one move. */
static inline __attribute__((always_inline)) void move_pairs(char *to, size_t to_step,
                                                             const char *from, size_t from_step,
                                                             size_t count, const size_t bytes) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * to_step * bytes, from + i * from_step * bytes, 2 * bytes);
    }
}

static void copy_pairs(char *to, size_t to_step, const char *from, size_t from_step, size_t count,
                       size_t bytes) {
    if (bytes == sizeof(float)) {
        move_pairs(to, to_step, from, from_step, count, sizeof(float));
    } else {
        move_pairs(to, to_step, from, from_step, count, sizeof(double));
    }
}

/* The last phase has zeros for a partner. */
static void pair_samples(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const shared_signal *job = context;
    const real_decimated_step *self = job->self;
    const size_t bytes = self->kernels->real_bytes;
    for (; first < end; first += self->shape.pitch) {
        const size_t count = size_min(end - first, self->shape.pitch);
        const char *from = job->in + first * self->phases * bytes;
        char *row = job->work + 2 * first * bytes;
        for (size_t phase = 0; phase + 1 < self->phases; phase += 2) {
            copy_pairs(row, 2, from + phase * bytes, self->phases, count, bytes);
            row += self->rows->in_bytes;
        }
        memset(row, 0, 2 * count * bytes);
        copy_signal(row, 2, from + (self->phases - 1) * bytes, (ptrdiff_t)self->phases,
                    count * bytes, bytes);
    }
}

static void unpair_samples(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const shared_signal *job = context;
    const real_decimated_step *self = job->self;
    const size_t bytes = self->kernels->real_bytes;
    for (; first < end; first += self->shape.pitch) {
        const size_t count = size_min(end - first, self->shape.pitch);
        char *to = job->out + first * self->phases * bytes;
        const char *row = job->work + 2 * first * bytes;
        for (size_t phase = 0; phase + 1 < self->phases; phase += 2) {
            copy_pairs(to + phase * bytes, self->phases, row, 2, count, bytes);
            row += self->rows->in_bytes;
        }
        copy_signal(to + (self->phases - 1) * bytes, (ptrdiff_t)self->phases, row, 2, count * bytes,
                    bytes);
    }
}

static phase_block block_at(const real_decimated_step *self, size_t index) {
    phase_block block = self->shape;
    block.start = index * block.pitch;
    block.first = index == 0;
    block.end = size_min(block.pitch, block.length / 2 + 1 - block.start);
    block.coarse =
        (const char *)block.coarse + 2 * index * block.pairs * complex_bytes(self->kernels);
    return block;
}

static const real_decimated_table *kernels_for(const real_decimated_step *self,
                                               const phase_block *block) {
    return block->end - block->first >= self->kernels->lanes ? self->in_vectors : self->one_by_one;
}

/* The lowest bin that a row of a block stands for. The rows past the middle skip bin 0. */
static size_t first_bin(const real_decimated_step *self, const phase_block *block, size_t row) {
    return 2 * row < self->phases
               ? row * block->length + block->start
               : (self->phases - row) * block->length - (block->start + block->end - 1);
}

static void blocks_to_bins(const void *context, size_t first, size_t end, unsigned worker) {
    const shared_signal *job = context;
    const real_decimated_step *self = job->self;
    const kernel_table *kernels = self->kernels;
    const size_t bytes = complex_bytes(kernels);
    char *phases =
        job->work + self->pairs_bytes + worker * (self->block_bytes + self->across->work_bytes);
    for (size_t index = first; index < end; index++) {
        const phase_block block = block_at(self, index);
        if (block.end < block.pitch) {
            memset(phases, 0, self->block_bytes);
        }
        kernels_for(self, &block)->separate(&block, job->work, phases);
        for (size_t j = 0; index == 0 && j < self->phases; j++) {
            const double sum = get_real(kernels, job->work, j / 2 * 2 * block.length + j % 2);
            put_complex(kernels, phases, j * block.pitch, (root){2 * sum, 0});
        }
        self->across->run(self->across, phases, phases, phases + self->block_bytes, 1);
        for (size_t row = 0; row < self->phases; row++) {
            const char *from = phases + row * block.pitch * bytes;
            char *to = job->out + first_bin(self, &block, row) * bytes;
            if (2 * row < self->phases) {
                memcpy(to, from, block.end * bytes);
            } else {
                kernels_for(self, &block)
                    ->mirror(from + block.first * bytes, to, block.end - block.first);
            }
        }
    }
}

static void blocks_from_bins(const void *context, size_t first, size_t end, unsigned worker) {
    const shared_signal *job = context;
    const real_decimated_step *self = job->self;
    const kernel_table *kernels = self->kernels;
    const size_t bytes = complex_bytes(kernels);
    char *phases =
        job->work + self->pairs_bytes + worker * (self->block_bytes + self->across->work_bytes);
    for (size_t index = first; index < end; index++) {
        const phase_block block = block_at(self, index);
        const size_t zeros = block.end < block.pitch ? 0 : self->across->in_bytes;
        memset(phases + zeros, 0, self->block_bytes - zeros);
        for (size_t row = 0; row < self->phases; row++) {
            const char *from = job->in + first_bin(self, &block, row) * bytes;
            char *to = phases + row * block.pitch * bytes;
            if (2 * row < self->phases) {
                memcpy(to, from, block.end * bytes);
            } else {
                kernels_for(self, &block)->mirror(from, to, block.end);
            }
        }
        if (index == 0) {
            put_real(kernels, phases, 1, 0); /* no real signal has an imaginary part in bin 0 */
        }
        self->across->run(self->across, phases, phases, phases + self->block_bytes, 1);
        kernels_for(self, &block)->combine(&block, phases, job->work);
        for (size_t j = 0; index == 0 && j <= self->phases; j++) {
            put_real(kernels, job->work, j / 2 * 2 * block.length + j % 2,
                     get_real(kernels, phases, 2 * j * block.pitch));
        }
    }
}

static void run_from_real(const step *base, const void *in, void *out, void *work, size_t count) {
    const real_decimated_step *self = (const real_decimated_step *)base;
    shared_signal job = {self, in, out, work};
    for (; count > 0; count--, job.in += base->in_bytes, job.out += base->out_bytes) {
        ranges_run(self->threads, self->shape.length, self->shape.pitch, pair_samples, &job);
        self->rows->run(self->rows, work, work, job.work + self->pairs_bytes, self->shape.pairs);
        ranges_run(self->threads, self->blocks, 1, blocks_to_bins, &job);
        put_real(self->kernels, job.out, 1, 0);
    }
}

static void run_to_real(const step *base, const void *in, void *out, void *work, size_t count) {
    const real_decimated_step *self = (const real_decimated_step *)base;
    shared_signal job = {self, in, out, work};
    for (; count > 0; count--, job.in += base->in_bytes, job.out += base->out_bytes) {
        ranges_run(self->threads, self->blocks, 1, blocks_from_bins, &job);
        self->rows->run(self->rows, work, work, job.work + self->pairs_bytes, self->shape.pairs);
        ranges_run(self->threads, self->shape.length, self->shape.pitch, unpair_samples, &job);
    }
}

static void build_twiddles(planner *plan, const problem *task, real_decimated_step *self) {
    const kernel_table *kernels = self->kernels;
    const size_t rows = self->phases + 1;
    const size_t pitch = self->shape.pitch;
    void *coarse = planner_table(plan, self->blocks * rows, complex_bytes(kernels));
    void *fine = planner_table(plan, rows * pitch, complex_bytes(kernels));
    self->shape.coarse = coarse;
    self->shape.fine = fine;
    root_table roots;
    if (!planner_roots(plan, task->length, &roots)) {
        return;
    }
    for (size_t j = 0; j < rows; j++) {
        for (size_t index = 0; index < self->blocks; index++) {
            put_complex(kernels, coarse, index * rows + j,
                        root_directed(roots_get(&roots, j * index * pitch), task->inverse));
        }
        for (size_t column = 0; column < pitch; column++) {
            put_complex(kernels, fine, j * pitch + column,
                        root_directed(roots_offset(&roots, j * column, 1), task->inverse));
        }
    }
    roots_destroy(&roots);
}

static problem rows_problem(const problem *task, size_t phases) {
    const double scale = task->kind == FFTK_R2C ? task->scale / 2 : task->scale;
    return (problem){FFTK_C2C,       task->inverse, task->length / phases,   1,
                     phases / 2 + 1, scale,         .threads = task->threads};
}

static problem across_problem(const problem *task, const kernel_table *kernels, size_t phases) {
    const size_t fitting = BLOCK_BYTES / complex_bytes(kernels) / phases;
    const size_t width = size_max(fitting / NARROWEST_BLOCK, 1) * NARROWEST_BLOCK;
    return (problem){FFTK_C2C, task->inverse, phases, width, 1, 1, .threads = 1};
}

static const step *build_rows(planner *plan, problem rows, unsigned threads) {
    if (!has_items_for(threads, rows.items)) {
        return axis_build(plan, &rows);
    }
    rows.threads = 1;
    return shared_build(plan, axis_build(plan, &rows), threads);
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const size_t phases = chosen->factor;
    const size_t bytes = complex_bytes(kernels);
    const unsigned threads = threads_worth(task->threads, task->length * kernels->real_bytes);
    const problem along = rows_problem(task, phases);
    const problem down = across_problem(task, kernels, phases);
    real_decimated_step *self = planner_node(plan, sizeof *self);
    const step *rows = build_rows(plan, along, threads);
    const step *across = axis_build(plan, &down);
    if (rows == NULL || across == NULL) {
        return NULL;
    }
    const size_t pairs_bytes = work_part(along.items, rows->in_bytes);
    const size_t block_bytes = work_part((phases + 1) * down.inner, bytes);
    const size_t rest =
        size_max(rows->work_bytes, size_mul(threads, size_add(block_bytes, across->work_bytes)));
    *self = (real_decimated_step){step_for(task, kernels,
                                           task->kind == FFTK_R2C ? run_from_real : run_to_real,
                                           size_add(pairs_bytes, rest)),
                                  kernels,
                                  OF_SAME_BUILD(real_decimated, kernels),
                                  real_decimated[ISA_SCALAR][kernels->real_bytes == sizeof(double)],
                                  rows,
                                  across,
                                  phases,
                                  size_ceil_div(along.length / 2 + 1, down.inner),
                                  {along.items, along.length, .pitch = down.inner},
                                  pairs_bytes,
                                  block_bytes,
                                  planner_workers(plan, threads)};
    build_twiddles(plan, task, self);
    return &self->base;
}

void real_decimated_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                          recipe *best) {
    if (!is_long_and_odd(task) || kernels != plan->kernels[0]) {
        return;
    }
    size_t phases = size_min((size_t)sqrt((double)task->length), MOST_PHASES);
    for (size_t tried = 0; phases > 1 && tried < DIVISORS_TRIED; phases--) {
        if (task->length % phases == 0) {
            const problem along = rows_problem(task, phases);
            const problem down = across_problem(task, kernels, phases);
            const double cost =
                real_decimated_cost(kernels, phases, along.length, axis_choose(plan, &along).cost,
                                    axis_choose(plan, &down).cost);
            recipe_offer(best, (recipe){cost, build, kernels, phases});
            tried++;
        }
    }
}
