/* What the heads and the tail of a single transform share: turning rows of interleaved numbers
 * into elements. One transposition also takes the real and imaginary parts apart. */
#ifndef FFT_KERNELS_HEAD_H
#define FFT_KERNELS_HEAD_H

#include "fft/kernels.h"
#include "fft/kernels/shuffle.h"
#include "fft/kernels/split.h"

/* The row in a lane of a column's element, such that the results form a strip `radix` wide. */
KERNEL int head_row(const int radix, const int group, const int lane) {
    const int column = LANE_COLUMN(lane);
    if (radix < LANES) {
        return column < HALF ? column : column + radix - LANES;
    }
    return column + ((group + 1) * LANES <= radix ? group * LANES : radix - LANES);
}

KERNEL cvec head_twiddle(const head_tables *head, const bool two_level, size_t column,
                         const size_t groups, const size_t group) {
    const cvec *fine = head->fine;
    if (!two_level) {
        return cvec_get(fine + column * groups + group);
    }
    const cvec *coarse = head->coarse;
    const size_t high = column >> head->shift;
    return cvec_nudged(cvec_get(coarse + high * groups + group),
                       cvec_get(fine + (column - (high << head->shift)) * groups + group));
}

/* Stores the HALF columns from `column` on. Without places they are in natural order. */
KERNEL void head_store(const head_tables *head, const bool two_level, const bool placed,
                       const vec *rows, cvec *data, size_t column, const int radix) {
    const size_t groups = (size_t)(radix + LANES - 1) / LANES;
    UNROLLED
    for (size_t group = 0; group < groups; group++) {
        vec parts[LANES];
        UNROLLED
        for (int lane = 0; lane < LANES; lane++) {
            parts[lane] = rows[head_row(radix, (int)group, lane)];
        }
        transpose(parts);
        UNROLLED
        for (size_t i = 0; i < HALF; i++) {
            const cvec twiddle = head_twiddle(head, two_level, column + i, groups, group);
            const size_t place = placed ? head->places[column + i] + group * head->pitch
                                        : (column + i) * groups + group;
            cvec_put(data + place, cvec_mul((cvec){parts[2 * i], parts[2 * i + 1]}, twiddle));
        }
    }
}

#endif
