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

/* A factor that is often 1, and then costs nothing. */
typedef struct {
    bool matters;
    vec value;
} rows_factor;

KERNEL rows_factor factor_for(bool conjugates, real scale) {
    return (rows_factor){conjugates || scale != 1, rows_sign(conjugates) * scale};
}

KERNEL void apply_factor(rows_factor factor, vec *values, const size_t count) {
    if (factor.matters) {
        UNROLLED
        for (size_t i = 0; i < count; i++) {
            values[i] *= factor.value;
        }
    }
}

/* In reals, from the first of HALF rows to each. Spare lanes repeat the last row. */
typedef struct {
    size_t of[HALF];
} row_offsets;

KERNEL row_offsets offsets_for(size_t count, const size_t length) {
    row_offsets offsets;
    UNROLLED
    for (size_t i = 0; i < HALF; i++) {
        offsets.of[i] = 2 * length * (i < count ? i : count - 1);
    }
    return offsets;
}

KERNEL void rows_load(const real *in, const row_offsets *offsets, const size_t length,
                      rows_factor factor, vec *values) {
    UNROLLED
    for (size_t next = 0; next < length; next += HALF) {
        const size_t n = paired_piece(next, length);
        UNROLLED
        for (size_t i = 0; i < HALF; i++) {
            values[n + i] = vec_load(in + offsets->of[i] + 2 * n);
        }
        paired_transpose(values + n);
    }
    apply_factor(factor, values, length);
}

KERNEL void rows_store(real *out, const row_offsets *offsets, const size_t length,
                       rows_factor factor, vec *values) {
    apply_factor(factor, values, length);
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
            vec_store(out + offsets->of[i] + 2 * n, rows[i]);
        }
    }
}

#endif
