/* The first pass of a single transform, which spreads it over the lanes. */
#include "fft/kernels/build.h"

#if LANES == 1
head_kernel *const VECTOR_NAME(head)[MAX_FIXED_RADIX + 1] = {NULL};
#else
#include "fft/kernels/head.h"
#include "fft/kernels/paired.h"
#include "fft/kernels/prefetch.h"

typedef vec number;
#define NUMBER(operation) paired_##operation

typedef struct {
    const real *first_row, *other_rows;
    ptrdiff_t row_step;
    vec *rows;
} ends;

KERNEL vec fetch(const ends *at, const ptrdiff_t j) {
    return vec_load(j == 0 ? at->first_row : at->other_rows + j * at->row_step);
}

KERNEL void deliver(const ends *at, const int k, vec value) {
    at->rows[k] = value;
}

#include "fft/kernels/butterfly.h"

enum { PLACES_AHEAD = 8, ROWS_AHEAD = 64 };

KERNEL void prefetch_columns(const head_tables *head, const real *in, const cvec *data,
                             size_t column, const size_t radix) {
    UNROLLED
    for (size_t row = 0; row < radix; row++) {
        prefetch_vectors(in + 2 * (row * head->columns + column + ROWS_AHEAD), 1);
    }
    if (CAN_BYPASS && head->bypasses_cache) {
        return;
    }
    UNROLLED
    for (size_t i = 0; i < HALF; i++) {
        UNROLLED
        for (size_t group = 0; group * LANES < radix; group++) {
            prefetch_vectors(data + head->places[column + PLACES_AHEAD + i] + group * head->pitch,
                             2);
        }
    }
}

KERNEL void run(const head_tables head, const bool two_level, const real *in, cvec *data,
                size_t first, size_t end, upcoming next, const int a, const int b) {
    const size_t radix = (size_t)a * (size_t)b;
    const ptrdiff_t step = (ptrdiff_t)(2 * head.columns);
    const ptrdiff_t wrap = head.inverse ? step * a * b : 0;
    for (; first < end; first += HALF) {
        const size_t column = first + HALF <= end ? first : end - HALF;
        vec rows[MAX_FIXED_RADIX];
        if (next.in != NULL) {
            prefetch_vectors((const real *)next.in + 2 * column * radix, radix);
            prefetch_vectors((const real *)next.out + 2 * column * radix, radix);
        } else if (two_level && head.is_far && column + ROWS_AHEAD + HALF <= head.columns) {
            prefetch_columns(&head, in, data, column, radix);
        }
        ends at = {in + 2 * column, in + 2 * column + wrap, afresh(head.inverse ? -step : step),
                   rows};
        butterfly(&at, a, b);
        head_store(&head, two_level, true, rows, data, column, a * b);
    }
    if (two_level && head.bypasses_cache) {
        bypass_finish();
    }
}

#define DEFINE(a, b)                                                                               \
    static void head_##a##x##b(const head_tables *head, const void *in, void *data, size_t first,  \
                               size_t end, upcoming next) {                                        \
        if (WORTH_SPREADING(a, b) && head->coarse == NULL) {                                       \
            run(*head, false, in, data, first, end, next, a, b);                                   \
        } else if (WORTH_SPREADING(a, b)) {                                                        \
            run(*head, true, in, data, first, end, next, a, b);                                    \
        }                                                                                          \
    }
HEAD_RADICES(DEFINE)

#define ROW(a, b) [(a) * (b)] = WORTH_SPREADING(a, b) ? head_##a##x##b : NULL,
head_kernel *const VECTOR_NAME(head)[MAX_FIXED_RADIX + 1] = {HEAD_RADICES(ROW)};
#endif
