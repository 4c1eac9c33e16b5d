/* Moving values between lanes, as far as possible within 128-bit groups, where it is cheapest. */
#ifndef FFT_KERNELS_SHUFFLE_H
#define FFT_KERNELS_SHUFFLE_H

#include "fft/vector.h"

#if LANES == 1
#define HALF 1
#define LANE_COLUMN(i) 0

KERNEL cvec split_parts(vec low, vec high) {
    return (cvec){low, high};
}

KERNEL cvec join_parts(cvec value) {
    return value;
}

KERNEL void transpose(const vec rows[LANES]) {
    (void)rows;
}

#else
#define HALF (LANES / 2) /* the complex numbers in one vector */
#define GROUP (16 / REAL_BYTES)

/* split_parts leaves the numbers in this order, and join_parts undoes it. */
#define LANE_COLUMN(i)                                                                             \
    ((i) % GROUP / (GROUP / 2) * HALF + (i) / GROUP * (GROUP / 2) + (i) % (GROUP / 2))

#define GROUP_EVEN(i)                                                                              \
    ((i) / GROUP * GROUP + (i) % (GROUP / 2) * 2 + (i) % GROUP / (GROUP / 2) * LANES)
#define GROUP_ODD(i) (GROUP_EVEN(i) + 1)
#define GROUP_ZIP_LOW(i) ((i) / GROUP * GROUP + (i) % GROUP / 2 + (i) % 2 * LANES)
#define GROUP_ZIP_HIGH(i) (GROUP_ZIP_LOW(i) + GROUP / 2)
#define GROUPS_ZIP_LOW(i) ((i) / (2 * GROUP) * GROUP + (i) % GROUP + (i) / GROUP % 2 * LANES)
#define GROUPS_ZIP_HIGH(i) (GROUPS_ZIP_LOW(i) + HALF)

KERNEL cvec split_parts(vec low, vec high) {
    return (cvec){SHUFFLE(low, high, GROUP_EVEN), SHUFFLE(low, high, GROUP_ODD)};
}

/* The low vector comes back as `re`, and the high one as `im`. */
KERNEL cvec join_parts(cvec value) {
    return (cvec){SHUFFLE(value.re, value.im, GROUP_ZIP_LOW),
                  SHUFFLE(value.re, value.im, GROUP_ZIP_HIGH)};
}

/* One round of a perfect shuffle among `count` vectors that are `step` apart. */
KERNEL void zip_round(vec *rows, const int count, const int step, const int whole_groups) {
    vec zipped[LANES];
    UNROLLED
    for (ptrdiff_t i = 0; i < count / 2; i++) {
        const vec a = rows[i * step];
        const vec b = rows[(i + count / 2) * step];
        zipped[2 * i] = whole_groups ? SHUFFLE(a, b, GROUPS_ZIP_LOW) : SHUFFLE(a, b, GROUP_ZIP_LOW);
        zipped[2 * i + 1] =
            whole_groups ? SHUFFLE(a, b, GROUPS_ZIP_HIGH) : SHUFFLE(a, b, GROUP_ZIP_HIGH);
    }
    UNROLLED
    for (ptrdiff_t i = 0; i < count; i++) {
        rows[i * step] = zipped[i];
    }
}

KERNEL void transpose(vec rows[LANES]) {
    UNROLLED
    for (int first = 0; first < LANES; first += GROUP) {
        zip_round(rows + first, GROUP, 1, 0);
        if (GROUP == 4) {
            zip_round(rows + first, GROUP, 1, 0);
        }
    }
#if LANES > GROUP
    UNROLLED
    for (int first = 0; first < GROUP; first++) {
        zip_round(rows + first, LANES / GROUP, GROUP, 1);
        if (LANES / GROUP == 4) {
            zip_round(rows + first, LANES / GROUP, GROUP, 1);
        }
    }
#endif
}
#endif

#endif
