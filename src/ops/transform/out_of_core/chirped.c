#include "ops/transform/out_of_core/chirped.h"

#include <string.h>

#include "ops/transform/factors.h"
#include "ops/transform/out_of_core/long_ends.h"
#include "tensor/arithmetic.h"

static fftk_direction opposite(fftk_direction direction) {
    return direction == FFTK_FORWARD ? FFTK_INVERSE : FFTK_FORWARD;
}

static void chirp(const four_step *job, fftk_direction direction, char *elements, size_t first,
                  size_t count, double scale) {
    const unit_roots w = {&job->chirps, direction};
    multiply_by_chirp(job->line->type, elements, count, &w, first, scale);
}

/* The conjugate chirp for indices between −size and size, wrapped around the grid. */
static pump_result make_chirp(void *context, size_t block, workspace *space) {
    const grid_traversal *run = context;
    const four_step *job = run->job;
    const dtype type = job->line->type;
    const slab part = four_step_slab(job, block);
    const size_t total = four_step_elements(job);
    const size_t first = part.row * part.columns;
    const size_t count = part.rows * part.columns;
    const size_t head = slab_count_before(&part, job->size);
    const size_t tail = count - slab_count_before(&part, total - job->size + 1);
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

bool chirped_prepare(const four_step *job, const portion *ends) {
    const grid_traversal run = {job, &job->chirp_spectrum, .direction = job->line->direction};
    return four_step_over_slabs(run, make_chirp, NULL, portion_share(ends, 0, CHIRP_TRAVERSALS)) &&
           four_step_over_stripes(run, portion_share(ends, 1, CHIRP_TRAVERSALS)) &&
           four_step_over_slabs(run, four_step_get_slab, four_step_transform_rows,
                                portion_share(ends, 2, CHIRP_TRAVERSALS));
}

static bool chirp_samples(void *context, size_t block, workspace *space) {
    const grid_traversal *run = context;
    const slab part = four_step_slab(run->job, block);
    chirp(run->job, run->direction, space->data, part.row * part.columns,
          slab_count_before(&part, run->job->size), 1);
    return true;
}

/* Both spectra are in the same transposed order, so the way back starts where the way out ends. */
static bool convolve_rows(void *context, size_t block, workspace *space) {
    const grid_traversal *run = context;
    const four_step *job = run->job;
    const slab part = four_step_slab(job, block);
    const grid_traversal back = {job, run->matrix, .direction = opposite(run->direction)};
    if (!four_step_transform_rows(context, block, space) ||
        !grid_get_slab(&job->chirp_spectrum, &part, space->spare, space)) {
        return false;
    }
    multiply(job->line->type, space->data, space->data, space->spare, part.rows * part.columns);
    return four_step_rows_back(&back, &part, space);
}

static bool fetch_chirped_rows(const void *context, size_t block, workspace *space) {
    const four_step *job = context;
    const slab part = four_step_slab(job, block);
    if (!grid_get_slab(&job->samples, &part, space->data, space)) {
        return false;
    }
    const size_t count = slab_count_before(&part, job->size);
    chirp(job, job->line->direction, space->data, part.row * part.columns, count,
          operation_scale(job->line, 0));
    if (job->line->kind == FFTK_C2R) {
        part_take(PART_REAL, job->line->type, space->data, space->data, count);
    }
    return true;
}

bool chirped_run(const four_step *job, const portion *ends) {
    const grid_traversal run = {job, &job->samples, .direction = job->line->direction};
    const grid_traversal back = {job, &job->samples, .direction = opposite(run.direction)};
    const long_result result = {fetch_chirped_rows, job,
                                job->plan.slab_rows * job->plan.grid.columns,
                                four_step_slab_bytes(job), four_step_held_bytes(job)};
    const portion last = portion_share(ends, 4, CHIRPED_TRAVERSALS);
    return four_step_over_slabs(run, four_step_read_samples, chirp_samples,
                                portion_share(ends, 0, CHIRPED_TRAVERSALS)) &&
           four_step_over_stripes(run, portion_share(ends, 1, CHIRPED_TRAVERSALS)) &&
           four_step_over_slabs(run, four_step_get_slab, convolve_rows,
                                portion_share(ends, 2, CHIRPED_TRAVERSALS)) &&
           four_step_over_stripes(back, portion_share(ends, 3, CHIRPED_TRAVERSALS)) &&
           long_write(job->line, &result, &last);
}
