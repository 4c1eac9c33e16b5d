/* One signal at a time, with the two parts of a term in the first two lanes of a vector. */
#include <stdint.h>

#include "fft/vector.h"

typedef real duo __attribute__((vector_size(16), may_alias));

#if VECTOR_DOUBLE
typedef int64_t duo_mask __attribute__((vector_size(16)));
#define BOTH_HALVES(a, b) ((duo){a, b})
#else
typedef int32_t duo_mask __attribute__((vector_size(16)));
#define BOTH_HALVES(a, b) ((duo){a, b, a, b})
#endif

KERNEL duo duo_add(duo a, duo b) {
    return a + b;
}

KERNEL duo duo_sub(duo a, duo b) {
    return a - b;
}

KERNEL duo duo_get(const duo *from) {
    return *from;
}

KERNEL duo duo_mul(duo a, const real *factors) {
    return a * *(const duo *)factors;
}

/* As a product it is exact too, and fuses with the sum that follows. */
KERNEL duo duo_conjugate(duo a) {
    return a * BOTH_HALVES(1, -1);
}

KERNEL duo duo_swapped(duo a) {
    return BOTH_HALVES(a[1], a[0]);
}

KERNEL duo duo_first_part(duo a) {
    return (duo)((duo_mask)a & (duo_mask){-1, 0});
}

KERNEL duo duo_second_part(duo a) {
    return (duo)((duo_mask)a & (duo_mask){0, -1});
}

KERNEL duo duo_load_first(const real *from) {
    return (duo){*from};
}

KERNEL duo duo_load(const real *first, const real *second) {
    duo both = {*first};
    both[1] = *second;
    return both;
}

KERNEL duo duo_load_folded(const real *a, const real *b) {
    return BOTH_HALVES(*a, *a) + duo_conjugate(BOTH_HALVES(*b, *b));
}

KERNEL void duo_store_first(real *to, duo a) {
    *to = a[0];
}

KERNEL void duo_store(real *first, real *second, duo a) {
    *first = a[0];
    *second = a[1];
}

#include "fftw/short/transforms.h"

extern const short_table VECTOR_NAME(short_alone);
const short_table VECTOR_NAME(short_alone) = {1, SHORT_KERNELS};
