/* Where a coordinate lies on an axis of the grid. */
#ifndef FFT_NONUNIFORM_PLACES_H
#define FFT_NONUNIFORM_PLACES_H

#include <stdint.h>

#include "fft/nonuniform/geometry.h"

/* The place of x is x·(high + low) − lead cells. Its nearest whole number, modulo `cells`, is the
 * first cell that the point touches. One double would lose the digits that high modes need, so
 * `high` has only 26 bits, and its product with the upper half of x is exact. */
typedef struct {
    double high, low, lead;
    double cells;
    double period; /* of the coordinate; 0 for 2π */
    double reach;  /* beyond it, the two parts are too few */
} axis_scale;

axis_scale scale_for(const grid_geometry *geometry, size_t axis, fftk_point_unit unit,
                     double tolerance) PRIVATE(scale_for);

/* The slow way, for any finite x. Gives what is left of the place, from −1/2 to 1/2. */
double place_far(const axis_scale *scale, double x, uint32_t *cell) PRIVATE(place_far);

#endif
