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
    size_t radix;
    const real *from;
    size_t from_step;
    real *to;
    size_t to_step;
    bool has_spare_lanes;
} ends;

/* Three columns may share a vector of four with the start of the next row, which is ignored. */
#define ONE_SHORT(columns) (HALF == 4 && (columns) == 3)
#define NEXT_NUMBER(i) (((i) + 2) % LANES)

KERNEL vec fetch(const ends *at, const int j) {
    const size_t row = at->inverse && j > 0 ? at->radix - (size_t)j : (size_t)j;
    if (at->has_spare_lanes && row + 1 == at->radix) {
        const vec ending = vec_load(at->from + row * at->from_step - 2);
        return SHUFFLE(ending, ending, NEXT_NUMBER);
    }
    return vec_load(at->from + row * at->from_step);
}

KERNEL void deliver(const ends *at, const int k, vec value) {
    vec_store(at->to + (size_t)k * at->to_step, value);
}

#include "fft/kernels/butterfly.h"

KERNEL void down_columns(const bool inverse, const size_t radix, const real *from,
                         const size_t from_step, real *to, const size_t to_step) {
    ends at = {
        inverse, radix, from, from_step, .to_step = to_step, .has_spare_lanes = from_step < LANES};
    at.to = to;
    const int second = radix == 16 || radix == 12  ? 4
                       : radix == 10 || radix == 6 ? 2
                       : radix == 15               ? 3
                                                   : 1;
    butterfly(&at, (int)radix / second, second);
}

KERNEL void run_one(const real *in, real *out, const cvec *twiddles, const bool inverse,
                    const size_t rows, const size_t columns) {
    vec transposed[LONGEST_SIDE * LONGEST_SIDE / HALF];
    UNROLLED
    for (size_t next = 0; next < columns; next += HALF, twiddles += rows) {
        const size_t column = ONE_SHORT(columns) ? 0 : paired_piece(next, columns);
        vec bins[LONGEST_SIDE];
        down_columns(inverse, rows, in + 2 * column, 2 * columns, (real *)bins, LANES);
        paired_twiddle_and_transpose(bins, twiddles, transposed + column, columns, rows);
    }
    UNROLLED
    for (size_t next = 0; next < rows; next += HALF) {
        down_columns(inverse, columns, (const real *)(transposed + next / HALF * columns), LANES,
                     out + 2 * paired_piece(next, rows), 2 * rows);
    }
}

KERNEL void run(const real *in, real *out, size_t count, const cvec *twiddles, const bool inverse,
                const size_t rows, const size_t columns) {
    for (; count > 0; count--, in += 2 * rows * columns, out += 2 * rows * columns) {
        run_one(in, out, twiddles, inverse, rows, columns);
    }
}

/* Larger tiles would not stay in the registers. */
#define SUITS(rows, columns)                                                                       \
    (((columns) >= HALF || ONE_SHORT(columns)) && (rows) >= HALF && (rows) * (columns) <= 32 * HALF)
#define DEFINE_ONE(name, inverse, rows, columns)                                                   \
    static void name##_##rows##x##columns(const void *in, void *out, size_t count,                 \
                                          const void *twiddles) {                                  \
        if (SUITS(rows, columns)) {                                                                \
            run(in, out, count, twiddles, inverse, rows, columns);                                 \
        }                                                                                          \
    }
#define DEFINE(rows, columns)                                                                      \
    DEFINE_ONE(forward, false, rows, columns) DEFINE_ONE(inverse, true, rows, columns)
/* Where a vector has few numbers, short columns spill the least. */
#if HALF <= 2
#define BY_WIDTH(X) X(4, 8) X(6, 6) X(4, 12) X(4, 16)
#else
#define BY_WIDTH(X) X(8, 4) X(9, 4) X(12, 4) X(8, 8) X(7, 3) X(11, 3) X(13, 3)
#endif
#define POWERS_OF_2(X) X(4, 2) X(4, 4) X(16, 8) X(16, 16)
#define TIMES_3(X) X(4, 3) X(6, 3) X(6, 4) X(9, 8) X(12, 8) X(12, 12) X(16, 12)
#define TIMES_5(X) X(5, 3) X(5, 4) X(10, 4) X(15, 4) X(10, 8)
#define SHAPES(X) BY_WIDTH(X) POWERS_OF_2(X) TIMES_3(X) TIMES_5(X) X(7, 2) X(7, 4)
SHAPES(DEFINE)

#define ROW(rows, columns)                                                                         \
    {SUITS(rows, columns) ? (rows) : 0, columns, forward_##rows##x##columns,                       \
     inverse_##rows##x##columns},
const tile_kernels VECTOR_NAME(tiles)[TILE_SHAPES] = {SHAPES(ROW)};
#endif
