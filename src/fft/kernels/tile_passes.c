/* The passes of a tile of any shape: see tile.c, where the shape is a constant. */
#include "fft/kernels/build.h"

#if LANES == 1
const tile_pass_kernels VECTOR_NAME(tile_passes)[MAX_FIXED_RADIX + 1] = {{0}};
#else
#include "fft/kernels/paired.h"
#include "fft/kernels/prefetch.h"

typedef vec number;
#define NUMBER(operation) paired_##operation

/* One side is a column of the signal, whose rows an inverse transform takes in reverse. */
typedef struct {
    const real *first_in, *other_in;
    ptrdiff_t in_step;
    real *first_out, *other_out;
    ptrdiff_t out_step;
    bool twiddled;
    const real *twiddles;
} ends;

KERNEL vec fetch(const ends *at, const ptrdiff_t j) {
    return vec_load(j == 0 ? at->first_in : at->other_in + j * at->in_step);
}

KERNEL void deliver(const ends *at, const ptrdiff_t k, vec value) {
    if (at->twiddled && k > 0) {
        const real *twiddle = at->twiddles + 2 * (k - 1);
        value = paired_mul_parts(value, vec_splat(twiddle[0]), vec_splat(twiddle[1]));
    }
    vec_store(k == 0 ? at->first_out : at->other_out + k * at->out_step, value);
}

#include "fft/kernels/butterfly.h"

KERNEL void first_pass(const tile_tables tile, const real *in, vec *transposed, size_t count,
                       upcoming next, const int a, const int b) {
    const size_t rows = (size_t)a * (size_t)b;
    const size_t columns = tile.columns;
    const ptrdiff_t step = (ptrdiff_t)(2 * columns);
    for (size_t item = 0; item < count; item++, in += step * a * b) {
        const cvec *twiddles = tile.twiddles;
        for (size_t first = 0; first < columns; first += HALF, twiddles += rows) {
            const size_t column = paired_piece(first, columns);
            if (next.in != NULL) {
                prefetch_vectors((const real *)next.in + 2 * (item * columns + column) * rows,
                                 rows);
                prefetch_vectors((const real *)next.out + 2 * (item * columns + column) * rows,
                                 rows);
            }
            const real *from = in + 2 * column;
            vec bins[MAX_FIXED_RADIX];
            ends at = {from,
                       from + (tile.inverse ? step * a * b : 0),
                       afresh(tile.inverse ? -step : step),
                       (real *)bins,
                       (real *)bins,
                       .out_step = LANES};
            butterfly(&at, a, b);
            paired_twiddle_and_transpose(bins, twiddles, transposed + column,
                                         (size_t)afresh((ptrdiff_t)columns), rows);
        }
        transposed += (rows + HALF - 1) / HALF * columns;
    }
}

KERNEL void middle_pass(const tile_tables tile, real *transposed, size_t count, size_t span,
                        const int a, const int b) {
    const ptrdiff_t step = (ptrdiff_t)span * LANES;
    const ptrdiff_t wrap = tile.inverse ? step * a * b : 0;
    for (count *= (tile.rows + HALF - 1) / HALF; count > 0; count--, transposed += step * a * b) {
        const real *twiddles = tile.middle_twiddles;
        for (real *first = transposed; first < transposed + step; first += LANES) {
            ends at = {first, first + wrap, afresh(tile.inverse ? -step : step),
                       first, first,        afresh(step),
                       true,  twiddles};
            butterfly(&at, a, b);
            twiddles += (ptrdiff_t)2 * (a * b - 1);
        }
    }
}

KERNEL void last_pass(const tile_tables tile, const real *transposed, real *out, size_t count,
                      const int a, const int b) {
    const ptrdiff_t step = (ptrdiff_t)(2 * tile.rows * tile.groups);
    const ptrdiff_t wrap = tile.inverse ? step * a * b : 0;
    /* One loop, since each of three would have few rounds. */
    count *= (tile.rows + HALF - 1) / HALF * tile.groups;
    for (size_t row = 0, group = 0; count > 0; count--, transposed += (ptrdiff_t)a * b * LANES) {
        real *to = out + 2 * (group * tile.rows + paired_piece(row, tile.rows));
        ends at = {transposed, transposed, LANES,
                   to,         to + wrap,  .out_step = afresh(tile.inverse ? -step : step)};
        butterfly(&at, a, b);
        if (++group == tile.groups) {
            group = 0;
            row += HALF;
        }
        if (row >= tile.rows) {
            row = 0;
            out += step * a * b;
        }
    }
}

#define SUITS_MIDDLE(a, b) ((a) * (b) <= 16)
#define DEFINE(a, b)                                                                               \
    static void first_##a##x##b(const tile_tables *tile, const void *in, void *transposed,         \
                                size_t count, upcoming next) {                                     \
        if (FILLS_VECTOR(a, b)) {                                                                  \
            first_pass(*tile, in, transposed, count, next, a, b);                                  \
        }                                                                                          \
    }                                                                                              \
    static void middle_##a##x##b(const tile_tables *tile, void *transposed, size_t count,          \
                                 size_t span) {                                                    \
        if (SUITS_MIDDLE(a, b)) {                                                                  \
            middle_pass(*tile, transposed, count, span, a, b);                                     \
        }                                                                                          \
    }                                                                                              \
    static void last_##a##x##b(const tile_tables *tile, const void *transposed, void *out,         \
                               size_t count) {                                                     \
        last_pass(*tile, transposed, out, count, a, b);                                            \
    }
HEAD_RADICES(DEFINE)

#define ROW(a, b)                                                                                  \
    [(a) * (b)] = {FILLS_VECTOR(a, b) ? first_##a##x##b : NULL,                                    \
                   SUITS_MIDDLE(a, b) ? middle_##a##x##b : NULL, last_##a##x##b},
const tile_pass_kernels VECTOR_NAME(tile_passes)[MAX_FIXED_RADIX + 1] = {HEAD_RADICES(ROW)};
#endif
