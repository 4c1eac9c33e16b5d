/* A non-uniform plan, and the parts of its work. */
#ifndef FFT_NONUNIFORM_PLAN_H
#define FFT_NONUNIFORM_PLAN_H

#include "fft/nonuniform/kernels.h"
#include "fft/ranges.h"

/* The points, sorted by tile within each *chunk* of the caller's arrays. A chunk is no longer than
 * the grid makes worthwhile, so that it stays in cache while its points are taken out of order. */
typedef struct {
    size_t count, chunks, chunk_length;
    size_t piece_length; /* the most points that go into one patch */
    size_t run_length;   /* the most whose sum may be rounded without a carry */
    uint32_t *indices;   /* from the start of the chunk */
    uint32_t *starts;    /* [chunk][tiles + 1], among the chunk's indices */
} point_order;

/* Each has a side in the grid, and most have the other in a worker's scratch. */
enum { STRIPS_IN, STRIPS_OUT, PLANE_COLUMNS, ROWS_IN, ROWS_OUT, WHOLE_LINE, GRID_TRANSFORMS };

typedef struct {
    void *factors[GRID_AXES]; /* that correct the modes from 0 up */
    fftk_plan *transforms[GRID_TRANSFORMS];
    size_t scratch_bytes, worker_bytes; /* a worker has the scratch, and then a transform's work */
} mode_plan;

struct fftk_nufft_plan {
    const nonuniform_table *kernels;
    point_map map;
    point_order order;
    mode_plan modes;
    void *tables;
    workers threads;
    size_t work_bytes; /* the grid, and then what the part in hand needs */
};

/* order.c. The first gives the sizes, and the bytes that the second will take. */
size_t order_measure(fftk_nufft_plan *plan, size_t count, double tolerance) PRIVATE(order_measure);
fftk_status order_sort(fftk_nufft_plan *plan) PRIVATE(order_sort);

/* patches.c: between the points and the grid. `work` is aligned. */
size_t patches_work_bytes(const fftk_nufft_plan *plan) PRIVATE(patches_work_bytes);
void patches_spread(const fftk_nufft_plan *plan, const void *values, void *grid, void *work)
    PRIVATE(patches_spread);
void patches_gather(const fftk_nufft_plan *plan, const void *grid, void *values, void *work)
    PRIVATE(patches_gather);

/* modes.c: between the grid and the modes. The estimate is of tables and work. */
size_t modes_estimate(const fftk_nufft_plan *plan) PRIVATE(modes_estimate);
fftk_status modes_create(fftk_nufft_plan *plan) PRIVATE(modes_create);
void modes_destroy(mode_plan *modes) PRIVATE(modes_destroy);
size_t modes_work_bytes(const fftk_nufft_plan *plan) PRIVATE(modes_work_bytes);

/* If `may_discard`, the pages of the work go back to the system as soon as they are done with. */
void modes_to_grid(const fftk_nufft_plan *plan, const void *modes, void *grid, void *work,
                   bool may_discard) PRIVATE(modes_to_grid);
void modes_from_grid(const fftk_nufft_plan *plan, void *grid, void *modes, void *work,
                     bool may_discard) PRIVATE(modes_from_grid);

#endif
