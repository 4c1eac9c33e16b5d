/* Rows of a fixed radix, one at a time: each number has a vector to itself, so nothing is shuffled
 * on the way in or out. The vectors are the narrowest that the instruction set has. */
#if VECTOR_BYTES == 32
#undef VECTOR_BYTES
#define VECTOR_BYTES 16
#endif

#include "fft/kernels/build.h"

/* A processor with the widest vectors has the next too. */
#if VECTOR_BYTES != 16
rows_kernel *const VECTOR_NAME(lone_row)[MAX_FIXED_RADIX + 1] = {NULL};
#else
#include "fft/kernels/paired.h"

typedef vec number;
#define NUMBER(operation) paired_##operation

/* An inverse transform takes the values in the order 0, n − 1 … 1. */
typedef struct {
    const real *first_in, *other_in;
    ptrdiff_t in_step;
    real *out;
} ends;

/* Two floats move as one double, which clears the other lanes for nothing. */
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));
typedef double two_floats __attribute__((aligned(REAL_BYTES), may_alias));

KERNEL vec fetch(const ends *at, const ptrdiff_t j) {
    const real *from = j == 0 ? at->first_in : at->other_in + j * at->in_step;
    return VECTOR_DOUBLE ? vec_load(from) : (vec)(doubles){*(const two_floats *)from, 0};
}

KERNEL void deliver(const ends *at, const ptrdiff_t k, vec value) {
    if (VECTOR_DOUBLE) {
        vec_store(at->out + 2 * k, value);
    } else {
        *(two_floats *)(at->out + 2 * k) = ((doubles)value)[0];
    }
}

#include "fft/kernels/butterfly.h"

KERNEL void run(const real *in, real *out, size_t count, bool inverse, real scale, const int a,
                const int b) {
    const ptrdiff_t row = (ptrdiff_t)2 * a * b;
    for (; count > 0; count--, in += row, out += row) {
        ends at = {in, in + (inverse ? row : 0), afresh(inverse ? -2 : 2), NULL};
        at.out = out;
        butterfly(&at, a, b);
        if (scale != 1) {
            const ends bins = {out, out, 2, out};
            UNROLLED
            for (int k = 0; k < a * b; k++) {
                deliver(&bins, k, fetch(&bins, k) * scale);
            }
        }
    }
}

#define DEFINE(a, b)                                                                               \
    static void row_##a##x##b(const void *in, void *out, size_t count, bool inverse, double scale, \
                              const void *factors) {                                               \
        (void)factors;                                                                             \
        run(in, out, count, inverse, (real)scale, a, b);                                           \
    }
#define RADICES(X) SHORT_HEADS(X) X(11, 1) X(13, 1)
RADICES(DEFINE)

#define ROW(a, b) [(a) * (b)] = row_##a##x##b,
rows_kernel *const VECTOR_NAME(lone_row)[MAX_FIXED_RADIX + 1] = {RADICES(ROW)};
#endif
