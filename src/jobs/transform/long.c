#include "jobs/transform/long.h"

#include <math.h>
#include <string.h>

#include "fft/checked.h"
#include "jobs/transform/factors.h"
#include "jobs/transform/long_ends.h"
#include "tensor/multiply.h"

enum { PLAIN_PASSES = 4, CHIRPED_PASSES = 5, CHIRP_PASSES = 3 };

typedef struct {
    const recipe *line;
    long_plan plan;
    size_t size, element_size;
    grid samples, chirp_spectrum;
    root_table twiddles, chirps;
} four_step;

/* A pass over one of the grids. */
typedef struct {
    const four_step *job;
    const grid *matrix;
    const leg *ends;
    fftk_direction direction;
} grid_pass;

static fftk_direction opposite(fftk_direction direction) {
    return direction == FFTK_FORWARD ? FFTK_INVERSE : FFTK_FORWARD;
}

static size_t grid_elements(const four_step *job) {
    return job->plan.rows * job->plan.grid.columns;
}

static size_t held_bytes(const four_step *job) {
    return grid_memory_bytes(&job->plan.grid) * (job->plan.chirped ? 2 : 1);
}

static band band_at(const four_step *job, size_t block) {
    const size_t row = block * job->plan.band_rows;
    return (band){row, size_min(job->plan.band_rows, job->plan.rows - row), 0,
                  job->plan.grid.columns, job->element_size};
}

/* The transforms of a convolution are unscaled, whichever way they go. */
static recipe plain_step(const grid_pass *run, fftk_direction direction, size_t size) {
    const recipe *line = run->job->line;
    const fftk_norm unscaled = direction == FFTK_FORWARD ? FFTK_NORM_BACKWARD : FFTK_NORM_FORWARD;
    return (recipe){.kind = FFTK_C2C,
                    .direction = direction,
                    .norm = run->job->plan.chirped ? unscaled : line->norm,
                    .type = line->type,
                    .rank = 1,
                    .axes = {recipe_plain_axis(size)}};
}

static recipe strip_step(const grid_pass *run, size_t width) {
    const recipe column = plain_step(run, run->direction, run->job->plan.rows);
    return recipe_across(&column, 1, width);
}

static void chirp(const four_step *job, fftk_direction direction, char *elements, size_t first,
                  size_t count, double scale) {
    const rotation w = {&job->chirps, direction};
    multiply_by_chirp(job->line->type, elements, count, &w, first, scale);
}

static void twiddle(const four_step *job, fftk_direction direction, const band *part, char *rows) {
    const rotation w = {&job->twiddles, direction};
    for (size_t row = 0; row < part->rows; row++) {
        multiply_by_twiddles(job->line->type, rows + row * part->columns * job->element_size,
                             part->columns, &w, part->row + row);
    }
}

/* How many of a band's elements lie before `end`. */
static size_t count_before(const band *part, size_t end) {
    const size_t first = part->row * part->columns;
    return size_min(part->rows * part->columns, end - size_min(end, first));
}

static pump_result read_samples(void *context, size_t block, workspace *space) {
    const grid_pass *run = context;
    const four_step *job = run->job;
    const band part = band_at(job, block);
    const size_t count = count_before(&part, job->size);
    memset(space->data + count * job->element_size, 0,
           (part.rows * part.columns - count) * job->element_size);
    return block_if(count == 0 ||
                    long_read(job->line, run->ends, part.row * part.columns, count, space));
}

static bool chirp_samples(void *context, size_t block, workspace *space) {
    const grid_pass *run = context;
    const band part = band_at(run->job, block);
    chirp(run->job, run->direction, space->data, part.row * part.columns,
          count_before(&part, run->job->size), 1);
    return true;
}

/* The conjugate chirp for indices between −size and size, wrapped around the grid. */
static pump_result make_chirp(void *context, size_t block, workspace *space) {
    const grid_pass *run = context;
    const four_step *job = run->job;
    const dtype type = job->line->type;
    const band part = band_at(job, block);
    const size_t total = grid_elements(job);
    const size_t first = part.row * part.columns;
    const size_t count = part.rows * part.columns;
    const size_t head = count_before(&part, job->size);
    const size_t tail = count - count_before(&part, total - job->size + 1);
    char *const negative = space->data + (count - tail) * job->element_size;
    memset(space->data, 0, count * job->element_size);
    fill_with_ones(type, space->data, head);
    chirp(job, opposite(run->direction), space->data, first, head, 1 / (double)total);
    fill_with_ones(type, negative, tail);
    chirp(job, opposite(run->direction), negative, total - (first + count - 1), tail,
          1 / (double)total);
    reverse_elements(type, negative, tail, false);
    return PUMP_BLOCK;
}

static pump_result get_band(void *context, size_t block, workspace *space) {
    const grid_pass *run = context;
    const band part = band_at(run->job, block);
    return block_if(grid_get_band(run->matrix, &part, space->data, space));
}

static bool put_band(void *context, size_t block, workspace *space) {
    const grid_pass *run = context;
    const band part = band_at(run->job, block);
    return grid_put_band(run->matrix, &part, space->data, space);
}

static bool transform_rows(void *context, size_t block, workspace *space) {
    const grid_pass *run = context;
    const band part = band_at(run->job, block);
    const recipe row = plain_step(run, run->direction, part.columns);
    twiddle(run->job, run->direction, &part, space->data);
    return step_apply(&row, part.rows, space);
}

/* Both spectra are in the same transposed order, so the way back starts where the way out ends. */
static bool convolve_rows(void *context, size_t block, workspace *space) {
    const grid_pass *run = context;
    const four_step *job = run->job;
    const band part = band_at(job, block);
    const recipe back = plain_step(run, opposite(run->direction), part.columns);
    if (!transform_rows(context, block, space) ||
        !grid_get_band(&job->chirp_spectrum, &part, space->spare, space)) {
        return false;
    }
    multiply(job->line->type, space->data, space->data, space->spare, part.rows * part.columns);
    if (!step_apply(&back, part.rows, space)) {
        return false;
    }
    twiddle(job, back.direction, &part, space->data);
    return true;
}

static bool over_bands(grid_pass run, pump_result (*read)(void *, size_t, workspace *),
                       bool (*compute)(void *, size_t, workspace *), leg ends) {
    const long_plan *plan = &run.job->plan;
    const recipe row = plain_step(&run, run.direction, plan->grid.columns);
    run.ends = &ends;
    const pass sweep = {
        .read = read,
        .compute = compute,
        .write = put_band,
        .context = &run,
        .blocks = size_ceil_div(plan->rows, plan->band_rows),
        .reads_inlet = read == read_samples,
        .buffer_bytes = plan->band_rows * recipe_peak_bytes(&row),
        .worker_bytes = step_memory(&row, plan->band_rows),
        .held_bytes = held_bytes(run.job),
    };
    return pass_run(&sweep, &ends);
}

static pump_result get_strip(void *context, size_t strip, workspace *space) {
    const grid *matrix = ((const grid_pass *)context)->matrix;
    return block_if(grid_get_strip(matrix, strip, matrix->shape.column_bytes, space));
}

static bool transform_strip(void *context, size_t strip, workspace *space) {
    const grid_pass *run = context;
    const recipe step = strip_step(run, grid_strip_width(&run->matrix->shape, strip));
    return step_apply(&step, 1, space);
}

static bool put_strip(void *context, size_t strip, workspace *space) {
    const grid *matrix = ((const grid_pass *)context)->matrix;
    return grid_put_strip(matrix, strip, matrix->shape.column_bytes, space);
}

static bool over_strips(grid_pass run, leg ends) {
    const recipe step = strip_step(&run, run.matrix->shape.width);
    const pass sweep = {
        .read = get_strip,
        .compute = transform_strip,
        .write = put_strip,
        .context = &run,
        .blocks = grid_strips(&run.matrix->shape),
        .buffer_bytes = recipe_peak_bytes(&step),
        .worker_bytes = step_memory(&step, 1),
        .held_bytes = held_bytes(run.job),
    };
    return pass_run(&sweep, &ends);
}

static bool fetch_columns(const void *context, size_t strip, workspace *space) {
    const four_step *job = context;
    const grid_shape *shape = &job->plan.grid;
    if (!grid_get_strip(&job->samples, strip, shape->column_bytes, space)) {
        return false;
    }
    workspace_transpose(space, job->plan.rows, grid_strip_width(shape, strip), job->line->type);
    return true;
}

static double scale_of(const recipe *line) {
    const double size = (double)line->axes[0].size;
    if (line->norm == FFTK_NORM_ORTHO) {
        return 1 / sqrt(size);
    }
    return (line->norm == FFTK_NORM_FORWARD) == (line->direction == FFTK_FORWARD) ? 1 / size : 1;
}

static bool fetch_chirped_rows(const void *context, size_t block, workspace *space) {
    const four_step *job = context;
    const band part = band_at(job, block);
    if (!grid_get_band(&job->samples, &part, space->data, space)) {
        return false;
    }
    chirp(job, job->line->direction, space->data, part.row * part.columns,
          count_before(&part, job->size), scale_of(job->line));
    return true;
}

static bool run_plain(const four_step *job, const leg *ends) {
    const grid_pass run = {job, &job->samples, .direction = job->line->direction};
    const long_result result = {fetch_columns, job, job->plan.rows * job->plan.grid.width,
                                held_bytes(job)};
    const leg last = leg_share(ends, 3, PLAIN_PASSES);
    return over_bands(run, read_samples, NULL, leg_share(ends, 0, PLAIN_PASSES)) &&
           over_strips(run, leg_share(ends, 1, PLAIN_PASSES)) &&
           over_bands(run, get_band, transform_rows, leg_share(ends, 2, PLAIN_PASSES)) &&
           long_write(job->line, &result, &last);
}

static bool transform_chirp(const four_step *job, const leg *ends) {
    const grid_pass run = {job, &job->chirp_spectrum, .direction = job->line->direction};
    return over_bands(run, make_chirp, NULL, leg_share(ends, 0, CHIRP_PASSES)) &&
           over_strips(run, leg_share(ends, 1, CHIRP_PASSES)) &&
           over_bands(run, get_band, transform_rows, leg_share(ends, 2, CHIRP_PASSES));
}

static bool run_chirped(const four_step *job, const leg *ends) {
    const grid_pass run = {job, &job->samples, .direction = job->line->direction};
    const grid_pass back = {job, &job->samples, .direction = opposite(run.direction)};
    const long_result result = {fetch_chirped_rows, job,
                                job->plan.band_rows * job->plan.grid.columns, held_bytes(job)};
    const leg last = leg_share(ends, 4, CHIRPED_PASSES);
    return over_bands(run, read_samples, chirp_samples, leg_share(ends, 0, CHIRPED_PASSES)) &&
           over_strips(run, leg_share(ends, 1, CHIRPED_PASSES)) &&
           over_bands(run, get_band, convolve_rows, leg_share(ends, 2, CHIRPED_PASSES)) &&
           over_strips(back, leg_share(ends, 3, CHIRPED_PASSES)) &&
           long_write(job->line, &result, &last);
}

static bool prepare(four_step *job, const leg *ends) {
    const resources *limits = ends->limits;
    const bool chirped = job->plan.chirped;
    if (!roots_create(&job->twiddles, grid_elements(job)) ||
        (chirped && !roots_create(&job->chirps, 2 * job->size))) {
        return report_no_memory(limits->report);
    }
    return grid_open(&job->samples, &job->plan.grid, limits) &&
           (!chirped || (grid_open(&job->chirp_spectrum, &job->plan.grid, limits) &&
                         transform_chirp(job, ends)));
}

bool long_run(const recipe *line, const long_plan *plan, size_t lines, const leg *ends) {
    four_step job = {.line = line,
                     .plan = *plan,
                     .size = line->axes[0].size,
                     .element_size = dtype_size(line->type)};
    const double preparing = plan->chirped ? CHIRP_PASSES : 0;
    leg first = *ends;
    leg rest = *ends;
    first.progress_share *= preparing / (preparing + CHIRPED_PASSES * (double)lines);
    rest.progress_before += first.progress_share;
    rest.progress_share -= first.progress_share;
    bool done = prepare(&job, &first);
    for (size_t index = 0; done && index < lines; index++) {
        const leg part = leg_item(&rest, line, index, lines);
        done = plan->chirped ? run_chirped(&job, &part) : run_plain(&job, &part);
    }
    grid_close(&job.samples);
    grid_close(&job.chirp_spectrum);
    roots_destroy(&job.twiddles);
    roots_destroy(&job.chirps);
    return done;
}
