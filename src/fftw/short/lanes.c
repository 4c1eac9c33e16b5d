/* Adjacent signals, one in each lane. */
#include "fft/kernels/split.h"

typedef cvec duo;
#define duo_add cvec_add
#define duo_sub cvec_sub
#define duo_get cvec_get
#define duo_conjugate cvec_conjugate
#define duo_swapped cvec_swapped

/* Adding it changes nothing, so the compiler leaves that out. */
#define NOTHING (-(vec){0})

KERNEL duo duo_mul(duo a, const real *factors) {
    return (duo){a.re * factors[0], a.im * factors[1]};
}

KERNEL duo duo_first_part(duo a) {
    return (duo){a.re, NOTHING};
}

KERNEL duo duo_second_part(duo a) {
    return (duo){NOTHING, a.im};
}

KERNEL duo duo_load_first(const real *from) {
    return (duo){vec_load(from), NOTHING};
}

KERNEL duo duo_load(const real *first, const real *second) {
    return (duo){vec_load(first), vec_load(second)};
}

KERNEL duo duo_load_folded(const real *a, const real *b) {
    return (duo){vec_load(a) + vec_load(b), vec_load(a) - vec_load(b)};
}

KERNEL void duo_store_first(real *to, duo a) {
    vec_store(to, a.re);
}

KERNEL void duo_store(real *first, real *second, duo a) {
    vec_store(first, a.re);
    vec_store(second, a.im);
}

#include "fftw/short/transforms.h"

extern const short_table VECTOR_NAME(short_lanes);
const short_table VECTOR_NAME(short_lanes) = {LANES, SHORT_KERNELS};
