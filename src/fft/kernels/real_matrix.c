/* Products with a short real matrix, whose columns or whose signals fill the lanes. */
#include "fft/real_matrix.h"

#include <stdbool.h>

#include "fft/kernels/each_vector.h"

/* Two sums, each of every other term, round less than one and hide each other's latency. */
KERNEL vec weighted_sum(const vec *entries, const real *first, const real *rest,
                        const size_t length) {
    vec sums[2] = {entries[0] * *first + 0, entries[1] * rest[1]}; /* adding 0 turns −0 into 0 */
    UNROLLED
    for (size_t n = 2; n < length; n++) {
        sums[n % 2] += entries[n] * rest[n];
    }
    return sums[0] + sums[1];
}

KERNEL void multiply_rows(const short_matrix own, const real *in, real *out, size_t count,
                          const size_t length, const bool has_two) {
    const size_t second = own.results - LANES;
    vec entries[2][MATRIX_PITCH];
    UNROLLED
    for (size_t n = 0; n < length; n++) {
        const real *column = (const real *)own.entries + n * MATRIX_PITCH;
        entries[0][n] = vec_load(column);
        entries[1][n] = has_two ? vec_load(column + second) : (vec){0};
    }
    for (ptrdiff_t row = 0; row < (ptrdiff_t)count; row++) {
        const real *from = in + row * own.in_step;
        real *to = out + row * own.out_step;
        const vec results = weighted_sum(entries[0], from, from + own.skipped, length);
        if (has_two) {
            vec_store(to + second, weighted_sum(entries[1], from, from + own.skipped, length));
        }
        if (length < LANES && own.results < LANES) {
            __builtin_memcpy(to, &results, (LANES - 1) * sizeof(real));
        } else {
            vec_store(to, results);
        }
    }
}

/* There are as many results as samples, or one more after an odd length. */
#define SUITS(length) (LANES > 1 && (length) + 1 >= LANES && (length) <= 2 * LANES)
#define DEFINE(length)                                                                             \
    static void rows_##length(const short_matrix *matrix, const void *in, void *out,               \
                              size_t count) {                                                      \
        if (SUITS(length)) {                                                                       \
            multiply_rows(*matrix, in, out, count, length, (length) > LANES);                      \
        }                                                                                          \
    }
#define LENGTHS(X) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)
LENGTHS(DEFINE)

KERNEL void load_column(const short_matrix *own, const real *in, vec *samples) {
    for (size_t n = 0; n < own->length; n++) {
        samples[n] = vec_load(in + (ptrdiff_t)n * own->in_step);
    }
}

static void matrix_columns(const short_matrix *matrix, const void *in, void *out, size_t count) {
    enum { RESULTS = 8 }; /* so many sums at once hide the latency of each */
    const short_matrix own = *matrix;
    /* The last vector may overlap the one before it, which in place would have changed it. */
    vec last[MATRIX_PITCH];
    vec other[MATRIX_PITCH];
    load_column(&own, (const real *)in + count - LANES, last);
    FOR_EACH_VECTOR(column, 0, count) {
        const vec *samples = column + LANES == count ? last : other;
        if (samples == other) {
            load_column(&own, (const real *)in + column, other);
        }
        for (size_t first = 0; first < own.length; first += RESULTS) {
            vec sums[RESULTS];
            UNROLLED
            for (size_t k = 0; k < RESULTS; k++) {
                sums[k] = (vec){0};
            }
            for (size_t n = 0; n < own.length; n++) {
                UNROLLED
                for (size_t k = 0; k < RESULTS; k++) {
                    sums[k] +=
                        samples[n] * ((const real *)own.entries)[n * MATRIX_PITCH + first + k];
                }
            }
            UNROLLED
            for (size_t k = 0; k < RESULTS; k++) {
                if (first + k < own.length) {
                    vec_store((real *)out + column + (ptrdiff_t)(first + k) * own.out_step,
                              sums[k]);
                }
            }
        }
    }
}

#define ROW(length) [length] = SUITS(length) ? rows_##length : NULL,
extern const real_matrix_table VECTOR_NAME(real_matrices);
const real_matrix_table VECTOR_NAME(real_matrices) = {{LENGTHS(ROW)}, matrix_columns};
