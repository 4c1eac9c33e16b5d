#include "jobs/transform/four_step.h"

#include <string.h>

#include "base/checked.h"
#include "jobs/transform/factors.h"
#include "jobs/transform/long_ends.h"

size_t four_step_elements(const four_step *job) {
    return job->plan.rows * job->plan.grid.columns;
}

size_t four_step_held_bytes(const four_step *job) {
    return grid_memory_bytes(&job->plan.grid) * (job->plan.chirped ? 2 : 1);
}

band four_step_band(const four_step *job, size_t block) {
    const size_t row = block * job->plan.band_rows;
    return (band){row, size_min(job->plan.band_rows, job->plan.rows - row), 0,
                  job->plan.grid.columns, job->element_size};
}

size_t band_count_before(const band *part, size_t end) {
    const size_t first = part->row * part->columns;
    return size_min(part->rows * part->columns, end - size_min(end, first));
}

/* The transforms of a convolution are unscaled, whichever way they go. */
recipe four_step_recipe(const grid_pass *run, fftk_direction direction, size_t size) {
    const recipe *line = run->job->line;
    const fftk_norm unscaled = direction == FFTK_FORWARD ? FFTK_NORM_BACKWARD : FFTK_NORM_FORWARD;
    return (recipe){.kind = FFTK_C2C,
                    .direction = direction,
                    .norm = run->job->plan.chirped ? unscaled : line->norm,
                    .type = line->type,
                    .rank = 1,
                    .axes = {recipe_plain_axis(size)}};
}

void four_step_twiddle(const four_step *job, fftk_direction direction, const band *part,
                       char *rows) {
    const rotation w = {&job->twiddles, direction};
    for (size_t row = 0; row < part->rows; row++) {
        multiply_by_twiddles(job->line->type, rows + row * part->columns * job->element_size,
                             part->columns, &w, part->row + row);
    }
}

pump_result four_step_read_samples(void *context, size_t block, workspace *space) {
    const grid_pass *run = context;
    const four_step *job = run->job;
    const band part = four_step_band(job, block);
    const size_t count = band_count_before(&part, job->size);
    memset(space->data + count * job->element_size, 0,
           (part.rows * part.columns - count) * job->element_size);
    return block_if(count == 0 ||
                    long_read(job->line, run->ends, part.row * part.columns, count, space));
}

pump_result four_step_get_band(void *context, size_t block, workspace *space) {
    const grid_pass *run = context;
    const band part = four_step_band(run->job, block);
    return block_if(grid_get_band(run->matrix, &part, space->data, space));
}

static bool put_band(void *context, size_t block, workspace *space) {
    const grid_pass *run = context;
    const band part = four_step_band(run->job, block);
    return grid_put_band(run->matrix, &part, space->data, space);
}

bool four_step_transform_rows(void *context, size_t block, workspace *space) {
    const grid_pass *run = context;
    const band part = four_step_band(run->job, block);
    const recipe row = four_step_recipe(run, run->direction, part.columns);
    four_step_twiddle(run->job, run->direction, &part, space->data);
    return step_apply(&row, part.rows, space);
}

bool four_step_over_bands(grid_pass run, pump_result (*read)(void *, size_t, workspace *),
                          bool (*compute)(void *, size_t, workspace *), leg ends) {
    const long_plan *plan = &run.job->plan;
    const recipe row = four_step_recipe(&run, run.direction, plan->grid.columns);
    run.ends = &ends;
    const pass sweep = {
        .read = read,
        .compute = compute,
        .write = put_band,
        .context = &run,
        .blocks = size_ceil_div(plan->rows, plan->band_rows),
        .reads_inlet = read == four_step_read_samples,
        .buffer_bytes = plan->band_rows * recipe_peak_bytes(&row),
        .worker_bytes = step_memory(&row, plan->band_rows),
        .held_bytes = four_step_held_bytes(run.job),
    };
    return pass_run(&sweep, &ends);
}

static recipe strip_step(const grid_pass *run, size_t width) {
    const recipe column = four_step_recipe(run, run->direction, run->job->plan.rows);
    return recipe_across(&column, 1, width);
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

bool four_step_over_strips(grid_pass run, leg ends) {
    const recipe step = strip_step(&run, run.matrix->shape.width);
    const pass sweep = {
        .read = get_strip,
        .compute = transform_strip,
        .write = put_strip,
        .context = &run,
        .blocks = grid_strips(&run.matrix->shape),
        .buffer_bytes = recipe_peak_bytes(&step),
        .worker_bytes = step_memory(&step, 1),
        .held_bytes = four_step_held_bytes(run.job),
    };
    return pass_run(&sweep, &ends);
}
