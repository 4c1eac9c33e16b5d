/* The arithmetic of a non-uniform transform, built for each instruction set and precision.
 *
 * Only forward Fourier transforms are planned. The adjoint conjugates the values as it spreads
 * them, and the modes as it corrects them. */
#ifndef FFT_NONUNIFORM_KERNELS_H
#define FFT_NONUNIFORM_KERNELS_H

#include "fft/nonuniform/places.h"

/* The points that are sorted at a time. Kernels fetch ahead, and so read POINTS_AHEAD indices past
 * the last. */
enum { POINT_BLOCK = 64, POINTS_AHEAD = 64 };

typedef struct {
    grid_geometry geometry;
    axis_scale scales[GRID_AXES];
    const char *coordinates[GRID_AXES]; /* the caller's */
    size_t coordinate_bytes;
    const void *powers; /* of window_fit, as reals: [cell][WIDEST_DOUBLE] */
    /* The same for a row, with a cell in each lane: [the first cell's place in its vector][term]
     * [(row_vectors + 1)/2 vectors]. Other lanes are 0. */
    const void *row_powers;
} point_map;

/* Points of one tile: numbers base + indices[i]. */
typedef struct {
    size_t base;
    const uint32_t *indices;
    size_t count;
} point_list;

typedef struct {
    size_t lanes; /* reals in a vector: at least 2 */

    /* The tiles of up to POINT_BLOCK points, in an array of that size. False if a coordinate is
     * not finite. */
    bool (*find_tiles)(const point_map *map, size_t first, size_t count, uint32_t *tiles);

    /* Adds the conjugates of the points' values to the patch; or sets the values from it. */
    void (*spread)(const point_map *map, point_list points, const void *values, void *patch);
    void (*gather)(const point_map *map, point_list points, const void *patch, void *values);

    void (*load_patch)(const grid_geometry *geometry, size_t tile, const void *grid, void *patch);
    void (*add_patch)(const grid_geometry *geometry, size_t tile, const void *patch, void *grid);

    /* Adds `part` to `total`, and leaves in it what rounding has dropped. */
    void (*carry)(void *total, void *part, size_t bytes);

    /* factors[k] is the series at 2·(k·step)² − 1, for k from `first` to before `end`, which are
     * multiples of POINT_BLOCK. */
    void (*tabulate)(const double *series, double step, size_t first, size_t end, void *factors);

    /* to[i] = from[i]·scale·factors[|mode + i|], or its conjugate. */
    void (*correct)(const void *from, void *to, const void *factors, ptrdiff_t mode, size_t count,
                    double scale, bool conjugates);
} nonuniform_table;

#endif
