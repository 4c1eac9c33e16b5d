/* Whole transforms of a fixed radix in registers, on half a vector of rows at a time. An inverse
 * transform is the conjugate of the forward transform of the conjugate. */
#include "fft/kernels/build.h"

#if LANES == 1
rows_kernel *const VECTOR_NAME(short_rows)[MAX_FIXED_RADIX + 1] = {NULL};
#else
#include "fft/kernels/rows.h"

KERNEL void run(const real *in, real *out, size_t count, bool inverse, real scale, const int a,
                const int b) {
    const size_t length = (size_t)a * (size_t)b;
    const vec sign = rows_sign(inverse);
    for (size_t first = 0; first < count; first += HALF) {
        vec values[MAX_FIXED_RADIX];
        vec bins[MAX_FIXED_RADIX];
        rows_load(in, first, count, length, sign, values);
        ends at = {values, bins};
        butterfly(&at, a, b);
        rows_store(out, first, count, length, sign * scale, bins);
    }
}

#define DEFINE(a, b)                                                                               \
    static void rows_##a##x##b(const void *in, void *out, size_t count, bool inverse,              \
                               double scale, const void *factors) {                                \
        (void)factors;                                                                             \
        if (WORTH_SPREADING(a, b)) {                                                               \
            run(in, out, count, inverse, (real)scale, a, b);                                       \
        }                                                                                          \
    }
HEAD_RADICES(DEFINE)

#define ROW(a, b) [(a) * (b)] = WORTH_SPREADING(a, b) ? rows_##a##x##b : NULL,
rows_kernel *const VECTOR_NAME(short_rows)[MAX_FIXED_RADIX + 1] = {HEAD_RADICES(ROW)};
#endif
