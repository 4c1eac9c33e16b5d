/* Whole transforms of a fixed radix in registers, on half a vector of rows at a time. */
#include "fft/kernels/build.h"

#if LANES == 1
rows_kernel *const VECTOR_NAME(short_rows)[MAX_FIXED_RADIX + 1] = {NULL};
#else
#include "fft/kernels/rows.h"

/* HALF rows of n numbers are n whole vectors. Take those as 2n blocks, and let vector j have blocks
 * j and j + n: then each half of the vectors has half of the rows, and the same can be done within
 * the halves. No number is moved twice in a round, and for an odd n half the moves are blends. */

/* In each pair of blocks of `size` numbers: one of those of a, and then one of those of b. */
#define PICKED(i)                                                                                  \
    ((i) / (2 * BLOCK) * 2 * BLOCK + (i) % BLOCK +                                                 \
     ((i) / BLOCK % 2 == 0 ? OF_A * BLOCK : OF_B * BLOCK + LANES))
#define PICK_IF(numbers, of_a, of_b)                                                               \
    if (size == (numbers) && a_block == (of_a) && b_block == (of_b)) {                             \
        enum { BLOCK = (numbers) < HALF ? 2 * (numbers) : 1, OF_A = (of_a), OF_B = (of_b) };       \
        return SHUFFLE(a, b, PICKED);                                                              \
    }
#define PICK_SIZE(numbers)                                                                         \
    PICK_IF(numbers, 0, 0) PICK_IF(numbers, 0, 1) PICK_IF(numbers, 1, 0) PICK_IF(numbers, 1, 1)

KERNEL vec pick(vec a, const int a_block, vec b, const int b_block, const int size) {
    PICK_SIZE(1) PICK_SIZE(2) PICK_SIZE(4) return a;
}

KERNEL void unzip(vec *x, const int n, const int size) {
    vec sorted[MAX_FIXED_RADIX];
    UNROLLED
    for (int j = 0; j < n; j++) {
        sorted[j] = pick(x[j / 2], j % 2, x[(j + n) / 2], (j + n) % 2, size);
    }
    UNROLLED
    for (int j = 0; j < n; j++) {
        x[j] = sorted[j];
    }
}

KERNEL void zip(vec *x, const int n, const int size) {
    vec sorted[MAX_FIXED_RADIX];
    UNROLLED
    for (int j = 0; j < n; j++) {
        sorted[j] = pick(x[2 * j % n], 2 * j / n, x[(2 * j + 1) % n], (2 * j + 1) / n, size);
    }
    UNROLLED
    for (int j = 0; j < n; j++) {
        x[j] = sorted[j];
    }
}

enum { ROUNDS = (HALF > 1) + (HALF > 2) + (HALF > 4) };

KERNEL void run(const real *in, real *out, size_t groups, bool inverse, real scale, const int a,
                const int b) {
    const int n = a * b;
    for (; groups > 0; groups--, in += (ptrdiff_t)n * LANES, out += (ptrdiff_t)n * LANES) {
        vec values[MAX_FIXED_RADIX];
        vec bins[MAX_FIXED_RADIX];
        UNROLLED
        for (ptrdiff_t j = 0; j < n; j++) {
            values[j] = vec_load(in + j * LANES);
        }
        UNROLLED
        for (int round = ROUNDS - 1; round >= 0; round--) {
            unzip(values, n, 1 << round);
        }
        if (inverse) {
            UNROLLED
            for (int j = 1; j < (n + 1) / 2; j++) {
                const vec mirror = values[n - j];
                values[n - j] = values[j];
                values[j] = mirror;
            }
        }
        if (scale != 1) {
            UNROLLED
            for (int j = 0; j < n; j++) {
                values[j] *= scale;
            }
        }
        ends at = {values, bins};
        butterfly(&at, a, b);
        UNROLLED
        for (int round = 0; round < ROUNDS; round++) {
            zip(bins, n, 1 << round);
        }
        UNROLLED
        for (ptrdiff_t j = 0; j < n; j++) {
            vec_store(out + j * LANES, bins[j]);
        }
    }
}

/* The rows that are left over must go through the same code, or their bits would depend on how the
 * rows are shared among threads. The last HALF rows serve, if their input is still there. */
static __attribute__((noinline, unused)) void run_uneven(rows_kernel *kernel, size_t length,
                                                         const real *in, real *out, size_t count,
                                                         bool inverse, double scale) {
    const size_t whole = count / HALF * HALF;
    if (whole > 0 && in != out) {
        kernel(in, out, whole, inverse, scale, NULL);
        const size_t last = 2 * length * (count - HALF);
        kernel(in + last, out + last, HALF, inverse, scale, NULL);
        return;
    }
    real rest[MAX_FIXED_RADIX * LANES];
    const size_t bytes = 2 * length * (count - whole) * sizeof(real);
    memset(rest, 0, length * sizeof(vec));
    memcpy(rest, in + 2 * length * whole, bytes);
    kernel(in, out, whole, inverse, scale, NULL);
    kernel(rest, rest, HALF, inverse, scale, NULL);
    memcpy(out + 2 * length * whole, rest, bytes);
}

/* The widest vectors need a further round, and so gain over the next only where half of it is
 * blends. */
#define SUITS(a, b)                                                                                \
    (VECTOR_BYTES == 64 ? (a) * (b) % 2 == 1 && (a) * (b) < 16 : (a) * (b) < 24 || (a) % 8 != 0)
#define DEFINE(a, b)                                                                               \
    static void rows_##a##x##b(const void *in, void *out, size_t count, bool inverse,              \
                               double scale, const void *factors) {                                \
        (void)factors;                                                                             \
        if (SUITS(a, b) && count % HALF != 0) {                                                    \
            run_uneven(rows_##a##x##b, (size_t)(a) * (b), in, out, count, inverse, scale);         \
        } else if (SUITS(a, b)) {                                                                  \
            run(in, out, count / HALF, inverse, (real)scale, a, b);                                \
        }                                                                                          \
    }
HEAD_RADICES(DEFINE)

#define ROW(a, b) [(a) * (b)] = SUITS(a, b) ? rows_##a##x##b : NULL,
rows_kernel *const VECTOR_NAME(short_rows)[MAX_FIXED_RADIX + 1] = {HEAD_RADICES(ROW)};
#endif
