/* From coordinates to cells of the grid, a block of points at a time, and always in double. */
#ifndef FFT_KERNELS_LOCATE_H
#define FFT_KERNELS_LOCATE_H

#include <math.h>

#include "fft/nonuniform/kernels.h"
#include "fft/vector.h"

enum { WIDE_LANES = VECTOR_BYTES / sizeof(double) };
typedef double wide_vec __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));
typedef int64_t wide_bits __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t wide_cells __attribute__((vector_size(4 * WIDE_LANES), aligned(4), may_alias));
typedef real wide_reals
    __attribute__((vector_size(REAL_BYTES * WIDE_LANES), aligned(REAL_BYTES), may_alias));

/* Adding this rounds to a whole number, which then stands in the low bits. */
static const double ROUNDER = 0x1.8p52;

/* `x` is filled up to whole vectors. Not inlined, so that sorting and spreading round alike. False
 * if a coordinate is not finite. */
__attribute__((noinline, unused)) static bool locate(const axis_scale *given, const double *x,
                                                     size_t count, uint32_t *cells, real *offsets) {
    const axis_scale scale = *given;
    const double periods_a_cell = 1 / scale.cells;
    const double downward = (periods_a_cell - 1) / 2; /* makes a floor of the rounding */
    wide_bits are_near = ~(wide_bits){0};
    for (size_t i = 0; i < count; i += WIDE_LANES) {
        const wide_vec whole = *(const wide_vec *)(x + i);
        are_near &= (wide_vec)((wide_bits)whole & INT64_MAX) <= scale.reach;
        const wide_vec upper = (wide_vec)((wide_bits)whole & -((int64_t)1 << 27));
        const wide_vec exact = upper * scale.high;
        const wide_vec rest = (whole - upper) * scale.high + (whole * scale.low - scale.lead);
        const wide_vec rounded = exact + rest + ROUNDER;
        const wide_vec nearest = rounded - ROUNDER;
        const wide_vec periods = (nearest * periods_a_cell + downward + ROUNDER) - ROUNDER;
        *(wide_cells *)(cells + i) =
            __builtin_convertvector((wide_bits)(rounded - periods * scale.cells), wide_cells);
        *(wide_reals *)(offsets + i) =
            __builtin_convertvector((exact - nearest) + rest, wide_reals);
    }
    int64_t all_near = -1;
    for (size_t lane = 0; lane < WIDE_LANES; lane++) {
        all_near &= are_near[lane];
    }
    for (size_t i = 0; all_near == 0 && i < count; i++) {
        if (!isfinite(x[i])) {
            return false;
        }
        if (fabs(x[i]) > scale.reach) {
            offsets[i] = (real)place_far(given, x[i], &cells[i]);
        }
    }
    return true;
}

#endif
