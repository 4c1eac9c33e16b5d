/* The two passes of a tile of any shape: see tile.c, where the shape is a constant. */
#include "fft/kernels/build.h"

#if LANES == 1
const two_pass_kernels VECTOR_NAME(two_pass)[MAX_FIXED_RADIX + 1] = {{0}};
#else
#include "fft/kernels/paired.h"

typedef vec number;
#define NUMBER(operation) paired_##operation

/* One side is a column of the signal, whose rows an inverse transform takes in reverse. */
typedef struct {
    const real *first_in, *other_in;
    ptrdiff_t in_step;
    real *first_out, *other_out;
    ptrdiff_t out_step;
} ends;

KERNEL vec fetch(const ends *at, const ptrdiff_t j) {
    return vec_load(j == 0 ? at->first_in : at->other_in + j * at->in_step);
}

KERNEL void deliver(const ends *at, const ptrdiff_t k, vec value) {
    vec_store(k == 0 ? at->first_out : at->other_out + k * at->out_step, value);
}

#include "fft/kernels/butterfly.h"

KERNEL void first_pass(const real *in, vec *turned, const cvec *twiddles, size_t columns,
                       bool inverse, const int a, const int b) {
    const size_t rows = (size_t)a * (size_t)b;
    const ptrdiff_t step = (ptrdiff_t)(2 * columns);
    for (size_t next = 0; next < columns; next += HALF, twiddles += rows) {
        const size_t column = paired_piece(next, columns);
        const real *from = in + 2 * column;
        vec bins[MAX_FIXED_RADIX];
        ends at = {from,
                   from + (inverse ? step * a * b : 0),
                   inverse ? -step : step,
                   (real *)bins,
                   (real *)bins,
                   LANES};
        butterfly(&at, a, b);
        vec *to = turned + column;
        UNROLLED
        for (size_t row = 0; row < rows; row += HALF, to += columns) {
            vec block[HALF];
            UNROLLED
            for (size_t i = 0; i < HALF; i++) {
                const size_t k = paired_piece(row, rows) + i;
                block[i] = paired_twiddled(bins[k], twiddles + k, k == 0);
            }
            paired_transpose(block);
            UNROLLED
            for (size_t i = 0; i < HALF; i++) {
                to[i] = block[i];
            }
        }
    }
}

KERNEL void second_pass(const real *turned, real *out, size_t rows, bool inverse, const int a,
                        const int b) {
    const ptrdiff_t step = (ptrdiff_t)(2 * rows);
    for (size_t next = 0; next < rows; next += HALF, turned += (ptrdiff_t)a * b * LANES) {
        real *to = out + 2 * paired_piece(next, rows);
        ends at = {
            turned, turned, LANES, to, to + (inverse ? step * a * b : 0), inverse ? -step : step};
        butterfly(&at, a, b);
    }
}

#define DEFINE(a, b)                                                                               \
    static void first_##a##x##b(const void *in, void *turned, const void *twiddles,                \
                                size_t columns, bool inverse) {                                    \
        if (FILLS_VECTOR(a, b)) {                                                                  \
            first_pass(in, turned, twiddles, columns, inverse, a, b);                              \
        }                                                                                          \
    }                                                                                              \
    static void second_##a##x##b(const void *turned, void *out, size_t rows, bool inverse) {       \
        second_pass(turned, out, rows, inverse, a, b);                                             \
    }
HEAD_RADICES(DEFINE)

#define ROW(a, b) [(a) * (b)] = {FILLS_VECTOR(a, b) ? first_##a##x##b : NULL, second_##a##x##b},
const two_pass_kernels VECTOR_NAME(two_pass)[MAX_FIXED_RADIX + 1] = {HEAD_RADICES(ROW)};
#endif
