/* What the heads and the tail of a single transform share: turning rows of interleaved numbers
 * into elements. One transposition also takes the real and imaginary parts apart. */
#ifndef FFT_KERNELS_HEAD_H
#define FFT_KERNELS_HEAD_H

#include "fft/kernels.h"
#include "fft/kernels/bypass.h"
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

/* The twiddles of a vector of columns, which share their coarse one. */
typedef struct {
    const cvec *fine;
    cvec coarse;
} head_twiddles;

KERNEL head_twiddles head_find_twiddles(const head_tables *head, const bool two_level,
                                        size_t column, const size_t groups, const size_t group) {
    const cvec *fine = head->fine;
    if (!two_level) {
        return (head_twiddles){.fine = fine + column * groups + group};
    }
    const size_t high = column >> head->shift;
    return (head_twiddles){fine + (column - (high << head->shift)) * groups + group,
                           cvec_get((const cvec *)head->coarse + high * groups + group)};
}

KERNEL cvec head_twiddle(const head_twiddles *found, const bool two_level, const size_t offset) {
    const cvec fine = cvec_get(found->fine + offset);
    return two_level ? cvec_nudged(found->coarse, fine) : fine;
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
        const head_twiddles found = head_find_twiddles(head, two_level, column, groups, group);
        UNROLLED
        for (size_t i = 0; i < HALF; i++) {
            const cvec twiddle = head_twiddle(&found, two_level, i * groups);
            const size_t place = placed ? head->places[column + i] + group * head->pitch
                                        : (column + i) * groups + group;
            const cvec value = cvec_mul((cvec){parts[2 * i], parts[2 * i + 1]}, twiddle);
            if (two_level && placed && CAN_BYPASS && head->bypasses_cache) {
                bypass_put(data + place, value);
            } else {
                cvec_put(data + place, value);
            }
        }
    }
}

#endif
