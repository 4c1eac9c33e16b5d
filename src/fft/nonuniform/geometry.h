/* The sizes of a non-uniform transform. Each point is spread over a few *cells* of a grid that is
 * finer than the modes need, or read from them. The grid is cut into *tiles*, and the points of a
 * tile work on a copy of it that stays in cache and does not wrap: its *patch*. */
#ifndef FFT_NONUNIFORM_GEOMETRY_H
#define FFT_NONUNIFORM_GEOMETRY_H

#include "fft/fftk.h"
#include "fft/nonuniform/window.h"

/* A transform of lower rank uses the last axes, and the others have one mode and one cell. */
enum { GRID_AXES = 3, LAST_AXIS = GRID_AXES - 1 };

/* The modes of the last axis that go through the transform of the first together. */
enum { STRIP_MODES = 16 };

/* With a wide window, the tiles of a cube may be pillars: see kernels/pillars.h. */
enum { PILLAR_DEPTH = 16, PILLAR_ROWS = 4 };

typedef struct {
    size_t modes, cells;
    unsigned tile_bits; /* a tile has 2^tile_bits cells; the last may have fewer */
    size_t tiles;
    size_t margin;                    /* the cells that a patch has after those of its tile */
    size_t grid_stride, patch_stride; /* in complex numbers */
} grid_axis;

typedef struct {
    size_t rank;
    size_t cell_bytes;
    grid_window window;
    size_t row_vectors; /* that hold a point's cells along the last axis, wherever they start */
    grid_axis axes[GRID_AXES];
    size_t cells, tiles;
    size_t grid_bytes, patch_bytes;
    bool has_pillars;
} grid_geometry;

/* The cheapest that meets the tolerance, for vectors of so many reals. False if it is too large. */
bool geometry_choose(const fftk_nufft_spec *spec, double tolerance, size_t lanes,
                     grid_geometry *chosen) PRIVATE(geometry_choose);

static inline size_t first_axis(const grid_geometry *geometry) {
    return GRID_AXES - geometry->rank;
}

#endif
