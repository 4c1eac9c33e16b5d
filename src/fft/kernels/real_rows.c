/* Whole real transforms in registers: a butterfly on the samples taken in pairs, and the
 * recombination of kernels.h. The other direction conjugates the bins. */
#include "fft/kernels/build.h"

#if LANES == 1
const real_rows_kernels VECTOR_NAME(real_rows)[MAX_FIXED_RADIX + 1] = {{0}};
#else
#include "fft/kernels/rows.h"

enum { LONGEST_HALF = 16 };

#define REAL_LANE(i) ((i) % 2 == 0 ? (i) : LANES)
#define FIRST_OF_EACH(i) ((i) % 2 == 0 ? (i) : (i)-1 + LANES)

/* Bins 1 to half − 1, in place. */
KERNEL void recombine(vec *bins, const real *factors, const size_t half) {
    UNROLLED
    for (size_t k = 1; 2 * k < half; k++) {
        const vec a = bins[k];
        const vec b = paired_conjugate(bins[half - k]);
        const vec d = paired_add_turned((a - b) * factors[2 * k], a - b, -factors[2 * k + 1]);
        bins[half - k] = paired_conjugate(a - d);
        bins[k] = b + d;
    }
    if (half % 2 == 0) {
        bins[half / 2] = paired_conjugate(bins[half / 2]); /* its factor is 0 */
    }
}

KERNEL void from_real(const real *in, real *out, size_t count, bool inverse, real scale,
                      const real *factors, const int a, const int b) {
    const size_t half = (size_t)a * (size_t)b;
    const rows_factor after = factor_for(inverse, scale);
    for (size_t first = 0; first < count; first += HALF) {
        vec pairs[LONGEST_HALF];
        vec bins[LONGEST_HALF + 1];
        const row_offsets from = offsets_for(count - first, half);
        rows_load(in + 2 * half * first, &from, half, factor_for(false, 1), pairs);
        ends at = {pairs, bins};
        butterfly(&at, a, b);
        recombine(bins, factors, half);
        const vec odd = SHUFFLE(bins[0], bins[0], PAIR_OTHER);
        bins[half] = SHUFFLE(bins[0] - odd, (vec){0}, REAL_LANE);
        bins[0] = SHUFFLE(bins[0] + odd, (vec){0}, REAL_LANE);
        const row_offsets to = offsets_for(count - first, half + 1);
        rows_store(out + 2 * (half + 1) * first, &to, half + 1, after, bins);
    }
}

KERNEL void to_real(const real *in, real *out, size_t count, bool inverse, real scale,
                    const real *factors, const int a, const int b) {
    const size_t half = (size_t)a * (size_t)b;
    for (size_t first = 0; first < count; first += HALF) {
        vec bins[LONGEST_HALF + 1];
        vec pairs[LONGEST_HALF];
        const row_offsets from = offsets_for(count - first, half + 1);
        rows_load(in + 2 * (half + 1) * first, &from, half + 1, factor_for(!inverse, 1), bins);
        recombine(bins, factors, half);
        vec reversed[LONGEST_HALF];
        reversed[0] = SHUFFLE(bins[0] + bins[half], bins[0] - bins[half], FIRST_OF_EACH) / 2;
        UNROLLED
        for (size_t k = 1; k < half; k++) {
            reversed[k] = bins[half - k];
        }
        ends at = {reversed, pairs};
        butterfly(&at, a, b);
        const row_offsets to = offsets_for(count - first, half);
        rows_store(out + 2 * half * first, &to, half, (rows_factor){true, vec_splat(2 * scale)},
                   pairs);
    }
}

#define SUITS(a, b) (FILLS_VECTOR(a, b) && (a) * (b) <= LONGEST_HALF)
#define DEFINE_ONE(name, a, b)                                                                     \
    static void name##_##a##x##b(const void *in, void *out, size_t count, bool inverse,            \
                                 double scale, const void *factors) {                              \
        if (SUITS(a, b)) {                                                                         \
            name(in, out, count, inverse, (real)scale, factors, a, b);                             \
        }                                                                                          \
    }
#define DEFINE(a, b) DEFINE_ONE(from_real, a, b) DEFINE_ONE(to_real, a, b)
HEAD_RADICES(DEFINE)

#define ROW(a, b)                                                                                  \
    [(a) * (b)] = {SUITS(a, b) ? from_real_##a##x##b : NULL,                                       \
                   SUITS(a, b) ? to_real_##a##x##b : NULL},
const real_rows_kernels VECTOR_NAME(real_rows)[MAX_FIXED_RADIX + 1] = {HEAD_RADICES(ROW)};
#endif
