/* The traversals over a grid that the long transforms are made of. */
#ifndef OPS_TRANSFORM_OUT_OF_CORE_FOUR_STEP_H
#define OPS_TRANSFORM_OUT_OF_CORE_FOUR_STEP_H

#include "fft/roots.h"
#include "ops/transform/out_of_core/long.h"

enum { FOUR_STEP_TRAVERSALS = 4 };

typedef struct {
    const operation *line;
    long_plan plan;
    size_t size, element_size;
    grid samples, chirp_spectrum;
    root_table twiddles, chirps;
} four_step;

/* A traversal over one of the grids. */
typedef struct {
    const four_step *job;
    const grid *matrix;
    const portion *ends;
    fftk_direction direction;
} grid_traversal;

size_t four_step_elements(const four_step *job);
size_t four_step_held_bytes(const four_step *job);
size_t four_step_slab_bytes(const four_step *job);
slab four_step_slab(const four_step *job, size_t block);

/* How many of a slab's elements lie before `end`. */
size_t slab_count_before(const slab *part, size_t end);

/* Twiddles rows and transforms them; and the reverse, with the twiddles last. Each swaps the
 * workspace's buffers once. */
bool four_step_rows_onward(const grid_traversal *run, const slab *part, workspace *space);
bool four_step_rows_back(const grid_traversal *run, const slab *part, workspace *space);

/* The read and compute of a traversal over slabs, whose context is a grid_traversal. */
pump_result four_step_read_samples(void *context, size_t block, workspace *space);
pump_result four_step_get_slab(void *context, size_t block, workspace *space);
bool four_step_transform_rows(void *context, size_t block, workspace *space);

/* Each slab is put into the grid at the end. `compute` may be NULL. */
bool four_step_over_slabs(grid_traversal run, pump_result (*read)(void *, size_t, workspace *),
                          bool (*compute)(void *, size_t, workspace *), portion ends);

/* Transforms the columns. */
bool four_step_over_stripes(grid_traversal run, portion ends);

#endif
