/* The passes over a grid that both kinds of long transform are made of. */
#ifndef JOBS_TRANSFORM_FOUR_STEP_H
#define JOBS_TRANSFORM_FOUR_STEP_H

#include "fft/roots.h"
#include "jobs/transform/long.h"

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

size_t four_step_elements(const four_step *job);
size_t four_step_held_bytes(const four_step *job);
band four_step_band(const four_step *job, size_t block);

/* How many of a band's elements lie before `end`. */
size_t band_count_before(const band *part, size_t end);

/* One transform of a row or a column. */
recipe four_step_recipe(const grid_pass *run, fftk_direction direction, size_t size);
void four_step_twiddle(const four_step *job, fftk_direction direction, const band *part,
                       char *rows);

/* Stages of a pass over bands, whose context is a grid_pass. */
pump_result four_step_read_samples(void *context, size_t block, workspace *space);
pump_result four_step_get_band(void *context, size_t block, workspace *space);
bool four_step_transform_rows(void *context, size_t block, workspace *space);

/* Each band is put into the grid at the end. `compute` may be NULL. */
bool four_step_over_bands(grid_pass run, pump_result (*read)(void *, size_t, workspace *),
                          bool (*compute)(void *, size_t, workspace *), leg ends);

/* Transforms the columns. */
bool four_step_over_strips(grid_pass run, leg ends);

#endif
