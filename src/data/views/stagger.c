/* A file takes one write at a time, and short ones slowly, while reads can go side by side. So each
 * step turns a cache line of every row into whole rows of the result, and the reads are the short
 * runs.
 *
 * The rows are read in groups, whose runs start at staggered columns. Each step then uses up the
 * run of one group, and reads a new one. So reading and writing overlap, in the memory of one box.
 */
#include "data/views/stagger.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/pump.h"
#include "base/team.h"
#include "tensor/copy.h"

enum {
    MOST_BYTES = 50 << 20,
    SHARE_OF_BUDGET = 8,
    LEAST_RUN_BYTES = 1 << 10,
    AMPLE_RUN_BYTES = 4 << 10,
    FEWEST_ROWS = 3 << 10, /* with fewer, a box has whole rows of the result */
    MOST_ROWS = 16 << 10,  /* a taller matrix goes in bands, whose writes are still long */
    TILE_ROWS = 64,
    MOST_THREADS = 3, /* keep the file busy */
};

/* Run k is of the group k modulo `groups`, and serves the steps from k + 1 − groups to k. */
typedef struct {
    stored_matrix matrix;
    const reorder_ends *ends;
    size_t top, height; /* the rows of the band */
    size_t steps, step_columns, line_bytes;
    size_t groups, group_rows;
    size_t threads, slots;
    size_t pitch;       /* the bytes from row to row, as they are read */
    size_t sheet_bytes; /* that each thread works in */
    char *runs, *sheets;
    atomic_bool failed;
} transposition;

static size_t bytes_of_runs(const transposition *job) {
    return job->slots * job->groups * job->group_rows * job->line_bytes;
}

/* With runs as long as fit. */
static transposition plan_runs(const stored_matrix *matrix, const resources *limits) {
    const size_t most_bytes = size_min(MOST_BYTES, limits->memory / SHARE_OF_BUDGET);
    transposition job = {.matrix = *matrix,
                         .height =
                             size_ceil_div(matrix->rows, size_ceil_div(matrix->rows, MOST_ROWS)),
                         .threads = size_min(size_max(limits->threads, 1), MOST_THREADS)};
    job.step_columns = CACHE_LINE / matrix->size;
    job.line_bytes = job.step_columns * matrix->size;
    job.steps = size_ceil_div(matrix->columns, job.step_columns);
    do {
        job.group_rows += TILE_ROWS;
        job.groups = size_ceil_div(job.height, job.group_rows);
        job.slots = job.groups - 1 + 2 * job.threads;
    } while (job.groups > 1 &&
             (job.groups * job.line_bytes > AMPLE_RUN_BYTES || bytes_of_runs(&job) > most_bytes));
    /* An odd number of cache lines spreads the rows over all sets of the cache. */
    job.pitch = (size_ceil_div(job.groups * job.line_bytes, CACHE_LINE) | 1) * CACHE_LINE;
    job.sheet_bytes = size_max(job.height * CACHE_LINE, TILE_ROWS * job.pitch);
    return job;
}

bool stagger_suits(const stored_matrix *matrix, const resources *limits) {
    const transposition job = plan_runs(matrix, limits);
    return limits->group == NULL && matrix->rows >= FEWEST_ROWS &&
           job.groups * job.line_bytes >= LEAST_RUN_BYTES && job.steps >= 2 * job.groups;
}

/* What the runs hold has left the nearer caches by the time that it is used. */
static void prefetch(const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i += CACHE_LINE) {
        __builtin_prefetch(bytes + i, 0, 2);
    }
}

static char *sheet_of(const transposition *job, unsigned worker) {
    return job->sheets + worker * job->sheet_bytes;
}

/* The rows and the steps of the band that a run serves. */
typedef struct {
    size_t row, rows, step, end_step;
} run_place;

static run_place place_run(const transposition *job, size_t run) {
    const size_t row = size_min(run % job->groups * job->group_rows, job->height);
    return (run_place){row, size_min(job->group_rows, job->height - row),
                       run + 1 - size_min(run + 1, job->groups), size_min(run + 1, job->steps)};
}

/* A slot has the lines of each step together, or a step would touch a page for every row. */
static char *lines_of(const transposition *job, size_t run, size_t step) {
    const size_t strip = run % job->slots * job->groups + step % job->groups;
    return job->runs + strip * job->group_rows * job->line_bytes;
}

static bool read_run(const transposition *job, size_t run, char *sheet) {
    const run_place place = place_run(job, run);
    const size_t column = place.step * job->step_columns;
    const size_t end = size_min(place.end_step * job->step_columns, job->matrix.columns);
    for (size_t done = 0; column < end && done < place.rows; done += TILE_ROWS) {
        const size_t rows = size_min(TILE_ROWS, place.rows - done);
        for (size_t i = 0; i < rows; i++) {
            if (place.step + i < place.end_step) {
                prefetch(lines_of(job, run, place.step + i) + done * job->line_bytes,
                         rows * job->line_bytes);
            }
            const size_t row = job->top + place.row + done + i;
            if (!job->ends->read(job->ends->context, sheet + i * job->pitch,
                                 row * job->matrix.columns + column, end - column)) {
                return false;
            }
        }
        for (size_t step = place.step; step < place.end_step; step++) {
            copy_runs(lines_of(job, run, step) + done * job->line_bytes, job->line_bytes,
                      sheet + (step - place.step) * job->line_bytes, job->pitch, rows,
                      job->line_bytes);
        }
    }
    return true;
}

static void read_first_run(void *context, size_t run, unsigned worker) {
    transposition *job = context;
    if (!atomic_load(&job->failed) && !read_run(job, run, sheet_of(job, worker))) {
        atomic_store(&job->failed, true);
    }
}

/* Steps end in order, so one starts only when all have ended that are `threads` or more before it.
 * That is how far ahead a run is read, and how long after its last step its slot is left alone. */
static pump_result read_ahead(void *context, size_t step, unsigned worker) {
    const transposition *job = context;
    const size_t run = step + job->groups - 1 + job->threads;
    return read_run(job, run, sheet_of(job, worker)) ? PUMP_BLOCK : PUMP_FAILED;
}

static size_t columns_of_step(const transposition *job, size_t step) {
    return size_min(job->step_columns, job->matrix.columns - step * job->step_columns);
}

static bool turn_round(void *context, size_t step, unsigned worker) {
    const transposition *job = context;
    const size_t size = job->matrix.size;
    for (size_t run = step; run < step + job->groups; run++) {
        const run_place place = place_run(job, run);
        const char *lines = lines_of(job, run, step);
        for (size_t done = 0; done < place.rows; done += TILE_ROWS) {
            const size_t rows = size_min(TILE_ROWS, place.rows - done);
            prefetch(done + rows < place.rows ? lines + (done + rows) * job->line_bytes
                                              : lines_of(job, run + 1, step),
                     TILE_ROWS * job->line_bytes);
            copy_transposed(sheet_of(job, worker) + (place.row + done) * size, job->height,
                            lines + done * job->line_bytes, job->step_columns, rows,
                            columns_of_step(job, step), size);
        }
    }
    return true;
}

static bool write_sheet(void *context, size_t step, unsigned worker) {
    const transposition *job = context;
    const size_t columns = columns_of_step(job, step);
    const size_t together = job->height == job->matrix.rows ? columns : 1;
    bool well = true;
    for (size_t i = 0; well && i < columns; i += together) {
        well = job->ends->write(
            job->ends->context, sheet_of(job, worker) + i * job->height * job->matrix.size,
            (step * job->step_columns + i) * job->matrix.rows + job->top, together * job->height);
    }
    return well;
}

bool stagger_transpose(const stored_matrix *matrix, const reorder_ends *ends,
                       const resources *limits) {
    transposition job = plan_runs(matrix, limits);
    const size_t height = job.height;
    job.ends = ends;
    job.runs = memory_allocate(bytes_of_runs(&job));
    job.sheets = memory_allocate(job.threads * job.sheet_bytes);
    const pump_job steps = {.read = read_ahead,
                            .compute = turn_round,
                            .write = write_sheet,
                            .ordered_write = true,
                            .blocks = job.steps,
                            .context = &job};
    report no_progress = {0};
    bool well = (job.runs != NULL && job.sheets != NULL) || report_no_memory(limits->report);
    for (; well && job.top < matrix->rows; job.top += height) {
        job.height = size_min(height, matrix->rows - job.top);
        team_run((unsigned)job.threads, job.groups - 1 + job.threads, read_first_run, &job);
        well = !atomic_load(&job.failed) &&
               pump_run(&steps,
                        &(resources){.threads = (unsigned)job.threads, .report = &no_progress});
    }
    free(job.runs);
    free(job.sheets);
    return well;
}
