/* From the bins of a spectrum to a column of pixels. */
#ifndef OPS_PICTURE_SPECTROGRAM_ROWS_H
#define OPS_PICTURE_SPECTROGRAM_ROWS_H

#include <stddef.h>

#include "ops/analysis/band.h"
#include "picture/axis.h"

#define LEAST_POWER 1e-30 /* −300 dB */

/* The frequencies of a picture. Its rows divide the axis evenly. */
typedef struct {
    axis frequency;
    size_t rows;
    band whole;
} row_grid;

/* The height of a row at `place` on the axis, in cycles per sample. */
double row_grid_spacing(const row_grid *grid, double place);

/* A row takes the greatest of `count` bins from `first`, going on from bin 0 after the last. One
 * that is narrower than a bin and holds none lies `share` of the way from `first` to `second`, in
 * dB. */
typedef struct {
    bool in_band;
    size_t first, count, second;
    double share;
} row_source;

/* One for each row, for a transform of `size` points. The caller frees them. */
row_source *row_sources_create(const row_grid *grid, size_t size);

/* The level in dB of each row, from powers that stand for 2^lift times as much. `levels` has room
 * for twice the rows. A NaN stays. Outside the band there is no power. */
void row_levels(const row_source *sources, size_t rows, const double *power, size_t bins, int lift,
                double *levels);

#endif
