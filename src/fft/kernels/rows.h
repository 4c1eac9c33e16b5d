/* Half a vector of short rows in registers: each vector holds one number of every row. */
#ifndef FFT_KERNELS_ROWS_H
#define FFT_KERNELS_ROWS_H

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

/* The factor that conjugates, or that does nothing. */
KERNEL vec rows_sign(bool conjugates) {
    return conjugates ? paired_conjugate(vec_splat(1)) : vec_splat(1);
}

/* Spare lanes repeat the last row. */
KERNEL size_t row_offset(size_t row, size_t count, const size_t length) {
    return 2 * length * (row < count ? row : count - 1);
}

KERNEL void rows_load(const real *in, size_t first, size_t count, const size_t length, vec factor,
                      vec *values) {
    UNROLLED
    for (size_t next = 0; next < length; next += HALF) {
        const size_t n = paired_piece(next, length);
        UNROLLED
        for (size_t i = 0; i < HALF; i++) {
            values[n + i] = vec_load(in + row_offset(first + i, count, length) + 2 * n) * factor;
        }
        paired_transpose(values + n);
    }
}

KERNEL void rows_store(real *out, size_t first, size_t count, const size_t length, vec factor,
                       const vec *values) {
    UNROLLED
    for (size_t next = 0; next < length; next += HALF) {
        const size_t n = paired_piece(next, length);
        vec rows[HALF];
        UNROLLED
        for (size_t i = 0; i < HALF; i++) {
            rows[i] = values[n + i];
        }
        paired_transpose(rows);
        UNROLLED
        for (size_t i = 0; i < HALF; i++) {
            vec_store(out + row_offset(first + i, count, length) + 2 * n, rows[i] * factor);
        }
    }
}

#endif
