/* Arithmetic on vectors of interleaved complex numbers. A butterfly on these needs half the
 * registers that it needs on elements. */
#ifndef FFT_KERNELS_PAIRED_H
#define FFT_KERNELS_PAIRED_H

#include "fft/kernels/shuffle.h"

#if LANES > 1
#define PAIR_OTHER(i) ((i) ^ 1)
#define PAIR_FIRST(i) ((i) / 2 * 2)
#define PAIR_SECOND(i) (PAIR_FIRST(i) + 1)
#define PAIR_REVERSED(i) ((i) ^ (LANES - 2))
#define PAIR_SIGN(i) ((i) % 2 == 0 ? 1 : -1)

KERNEL vec paired_add(vec a, vec b) {
    return a + b;
}

KERNEL vec paired_sub(vec a, vec b) {
    return a - b;
}

KERNEL vec paired_scaled(vec a, real factor) {
    return a * factor;
}

/* As a product it is exact too, and fuses with the sum that follows. */
KERNEL vec paired_conjugate(vec a) {
    return a * (vec){EACH_LANE(PAIR_SIGN)};
}

/* −i·a */
KERNEL vec paired_turned(vec a) {
    return paired_conjugate(SHUFFLE(a, a, PAIR_OTHER));
}

KERNEL vec paired_reversed(vec a) {
    return SHUFFLE(a, a, PAIR_REVERSED);
}

KERNEL vec paired_mul(vec a, vec b) {
    return a * SHUFFLE(b, b, PAIR_FIRST) - paired_turned(a) * SHUFFLE(b, b, PAIR_SECOND);
}
#endif

#endif
