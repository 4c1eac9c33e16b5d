/* One short transform of rows·columns points with every index a constant: butterflies down the
 * columns, twiddles and a transposition, and butterflies down the columns again. */
#include "fft/kernels/build.h"

#if LANES == 1
const tile_kernels VECTOR_NAME(tiles)[TILE_SHAPES] = {{0}};
#else
#include "fft/kernels/paired.h"

enum { LONGEST_SIDE = 16 };

typedef vec number;
#define NUMBER(operation) paired_##operation

typedef struct {
    bool inverse;
    ptrdiff_t radix;
    const real *from;
    ptrdiff_t from_step;
    real *to;
    ptrdiff_t to_step;
} ends;

KERNEL vec fetch(const ends *at, const ptrdiff_t j) {
    return vec_load(at->from + (at->inverse && j > 0 ? at->radix - j : j) * at->from_step);
}

KERNEL void deliver(const ends *at, const ptrdiff_t k, vec value) {
    vec_store(at->to + k * at->to_step, value);
}

#include "fft/kernels/butterfly.h"

KERNEL void down_columns(const bool inverse, const ptrdiff_t radix, const real *from,
                         const ptrdiff_t from_step, real *to, const ptrdiff_t to_step) {
    ends at = {inverse, radix, from, from_step, .to_step = to_step};
    at.to = to;
    butterfly(&at, radix == 16 ? 4 : (int)radix, radix == 16 ? 4 : 1);
}

KERNEL void run(const real *in, real *out, const cvec *twiddles, const bool inverse,
                const ptrdiff_t rows, const ptrdiff_t columns) {
    vec turned[LONGEST_SIDE * LONGEST_SIDE / HALF];
    UNROLLED
    for (ptrdiff_t column = 0; column < columns; column += HALF) {
        vec bins[LONGEST_SIDE];
        down_columns(inverse, rows, in + 2 * column, 2 * columns, (real *)bins, LANES);
        UNROLLED
        for (ptrdiff_t row = 0; row < rows; row += HALF) {
            UNROLLED
            for (ptrdiff_t i = 0; i < HALF; i++) {
                const ptrdiff_t k = row + i;
                bins[k] = paired_twiddled(bins[k], twiddles + column / HALF * rows + k, k == 0);
            }
            paired_transpose(bins + row);
            UNROLLED
            for (ptrdiff_t i = 0; i < HALF; i++) {
                turned[row / HALF * columns + column + i] = bins[row + i];
            }
        }
    }
    UNROLLED
    for (ptrdiff_t row = 0; row < rows; row += HALF) {
        down_columns(inverse, columns, (const real *)(turned + row / HALF * columns), LANES,
                     out + 2 * row, 2 * rows);
    }
}

/* Larger tiles would not stay in the registers. */
#define SUITS(rows, columns) ((columns) >= HALF && (rows) * (columns) <= 32 * HALF)
#define DEFINE_ONE(name, inverse, rows, columns)                                                   \
    static void name##_##rows##x##columns(const void *in, void *out, const void *twiddles) {       \
        if (SUITS(rows, columns)) {                                                                \
            run(in, out, twiddles, inverse, rows, columns);                                        \
        }                                                                                          \
    }
#define DEFINE(rows, columns)                                                                      \
    DEFINE_ONE(forward, false, rows, columns) DEFINE_ONE(inverse, true, rows, columns)
#define SHAPES(X) X(4, 2) X(4, 4) X(8, 4) X(8, 8) X(16, 8) X(16, 16)
SHAPES(DEFINE)

#define ROW(rows, columns)                                                                         \
    {SUITS(rows, columns) ? (rows) : 0, columns, forward_##rows##x##columns,                       \
     inverse_##rows##x##columns},
const tile_kernels VECTOR_NAME(tiles)[TILE_SHAPES] = {SHAPES(ROW)};
#endif
