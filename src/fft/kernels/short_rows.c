/* Whole transforms of a fixed radix in registers, on half a vector of rows at a time. An inverse
 * transform is the conjugate of the forward transform of the conjugate. */
#include "fft/kernels/build.h"

#if LANES == 1
rows_kernel *const VECTOR_NAME(short_rows)[MAX_FIXED_RADIX + 1] = {NULL};
#else
#include "fft/kernels/paired.h"

typedef vec number;
#define NUMBER(operation) paired_##operation

typedef struct {
    const vec *values;
    vec *bins;
} ends;

KERNEL vec fetch(const ends *at, const int j) {
    return at->values[j];
}

KERNEL void deliver(const ends *at, const int k, vec value) {
    at->bins[k] = value;
}

#include "fft/kernels/butterfly.h"

/* A row is taken in pieces of one vector, the last of which may overlap. */
KERNEL size_t piece_start(size_t next, size_t length) {
    return next + HALF <= length ? next : length - HALF;
}

KERNEL void run(const real *in, real *out, size_t count, bool inverse, real scale, const int a,
                const int b) {
    const size_t length = (size_t)a * (size_t)b;
    const vec before = inverse ? paired_conjugate(vec_splat(1)) : vec_splat(1);
    const vec after = before * scale;
    for (size_t done = 0; done < count; done += HALF) {
        size_t offsets[HALF]; /* spare lanes repeat the last row */
        UNROLLED
        for (size_t i = 0; i < HALF; i++) {
            offsets[i] = 2 * length * (done + i < count ? done + i : count - 1);
        }
        vec values[MAX_FIXED_RADIX];
        vec bins[MAX_FIXED_RADIX];
        UNROLLED
        for (size_t next = 0; next < length; next += HALF) {
            const size_t n = piece_start(next, length);
            UNROLLED
            for (size_t i = 0; i < HALF; i++) {
                values[n + i] = vec_load(in + offsets[i] + 2 * n) * before;
            }
            paired_transpose(values + n);
        }
        ends at = {values, bins};
        butterfly(&at, a, b);
        UNROLLED
        for (size_t next = 0; next < length; next += HALF) {
            const size_t n = piece_start(next, length);
            vec rows[HALF];
            UNROLLED
            for (size_t i = 0; i < HALF; i++) {
                rows[i] = bins[n + i];
            }
            paired_transpose(rows);
            UNROLLED
            for (size_t i = 0; i < HALF; i++) {
                vec_store(out + offsets[i] + 2 * n, rows[i] * after);
            }
        }
    }
}

#define DEFINE(a, b)                                                                               \
    static void rows_##a##x##b(const void *in, void *out, size_t count, bool inverse,              \
                               double scale) {                                                     \
        if (FILLS_VECTOR(a, b)) {                                                                  \
            run(in, out, count, inverse, (real)scale, a, b);                                       \
        }                                                                                          \
    }
HEAD_RADICES(DEFINE)

#define ROW(a, b) [(a) * (b)] = FILLS_VECTOR(a, b) ? rows_##a##x##b : NULL,
rows_kernel *const VECTOR_NAME(short_rows)[MAX_FIXED_RADIX + 1] = {HEAD_RADICES(ROW)};
#endif
