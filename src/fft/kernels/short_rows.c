/* Whole transforms of a fixed radix in registers, on half a vector of rows at a time. An inverse
 * transform is the conjugate of the forward transform of the conjugate. */
#include "fft/kernels/build.h"

#if LANES == 1
rows_kernel *const VECTOR_NAME(short_rows)[MAX_FIXED_RADIX + 1] = {NULL};
#else
#include "fft/kernels/rows.h"

/* Rows of 3 are too short to transpose. But half a vector of them is three whole vectors, in which
 * each lane has each place in a row once. So blends and a rotation sort them. */
enum { BLENDED = 3 };
#define BLENDS(length) ((length) == BLENDED && HALF > BLENDED && !VECTOR_DOUBLE)

#if VECTOR_DOUBLE
typedef int64_t lane_mask __attribute__((vector_size(VECTOR_BYTES)));
#else
typedef int32_t lane_mask __attribute__((vector_size(VECTOR_BYTES)));
#endif

/* In the lanes where vector `index` of the rows holds this place, takes `wanted`. */
KERNEL vec blend(vec rest, vec wanted, const size_t index, const size_t place) {
#define HOLDS_PLACE(i) ((index * HALF + (i) / 2) % BLENDED == place ? -1 : 0)
    const lane_mask mask = {EACH_LANE(HOLDS_PLACE)};
    return (vec)(((lane_mask)wanted & mask) | ((lane_mask)rest & ~mask));
}

#define DOWN_1(i) (((i) + 2) % LANES)
#define DOWN_2(i) (((i) + 4) % LANES)
#define UP_1(i) (((i) + 2 * LANES - 2) % LANES)
#define UP_2(i) (((i) + 2 * LANES - 4) % LANES)

KERNEL void run_blended(const real *in, real *out, size_t count, bool inverse, real scale) {
    const rows_factor before = factor_for(inverse, 1);
    const rows_factor after = factor_for(inverse, scale);
    for (size_t i = 0; i < count * 2 * BLENDED; i += (size_t)BLENDED * LANES) {
        const vec rows[] = {vec_load(in + i), vec_load(in + i + LANES),
                            vec_load(in + i + LANES + LANES)};
        vec x[BLENDED];
        UNROLLED
        for (size_t place = 0; place < BLENDED; place++) {
            x[place] = blend(blend(rows[0], rows[1], 1, place), rows[2], 2, place);
        }
        x[1] = SHUFFLE(x[1], x[1], DOWN_1);
        x[2] = SHUFFLE(x[2], x[2], DOWN_2);
        apply_factor(before, x, BLENDED);
        dft(x, BLENDED);
        apply_factor(after, x, BLENDED);
        x[1] = SHUFFLE(x[1], x[1], UP_1);
        x[2] = SHUFFLE(x[2], x[2], UP_2);
        UNROLLED
        for (size_t index = 0; index < BLENDED; index++) {
            vec_store(out + i + index * LANES, blend(blend(x[0], x[1], index, 1), x[2], index, 2));
        }
    }
}

/* Rows that do not fill a vector go through a copy. */
static __attribute__((noinline, unused)) void run_copied(rows_kernel *kernel, const real *in,
                                                         real *out, size_t reals, bool inverse,
                                                         double scale) {
    real rest[BLENDED * LANES] = {0};
    kernel(memcpy(rest, in, reals * sizeof(real)), rest, HALF, inverse, scale, NULL);
    memcpy(out, rest, reals * sizeof(real));
}

KERNEL void run(const real *in, real *out, size_t count, bool inverse, real scale, const int a,
                const int b) {
    const size_t length = (size_t)a * (size_t)b;
    const rows_factor before = factor_for(inverse, 1);
    const rows_factor after = factor_for(inverse, scale);
    for (size_t first = 0; first < count; first += HALF) {
        const row_offsets offsets = offsets_for(count - first, length);
        vec values[MAX_FIXED_RADIX];
        vec bins[MAX_FIXED_RADIX];
        rows_load(in + 2 * length * first, &offsets, length, before, values);
        ends at = {values, bins};
        butterfly(&at, a, b);
        rows_store(out + 2 * length * first, &offsets, length, after, bins);
    }
}

/* The widest vectors need a further round of shuffles, and so gain nothing over the next. */
#define TRANSPOSES(a, b) (VECTOR_BYTES < 64 && WORTH_SPREADING(a, b))
#define DEFINE(a, b)                                                                               \
    static void rows_##a##x##b(const void *in, void *out, size_t count, bool inverse,              \
                               double scale, const void *factors) {                                \
        (void)factors;                                                                             \
        const size_t length = (size_t)(a) * (b);                                                   \
        const size_t whole = 2 * length * (count / HALF * HALF);                                   \
        if (BLENDS(length)) {                                                                      \
            run_blended(in, out, count / HALF * HALF, inverse, (real)scale);                       \
            if (count % HALF > 0) {                                                                \
                run_copied(rows_##a##x##b, (const real *)in + whole, (real *)out + whole,          \
                           2 * length * count - whole, inverse, scale);                            \
            }                                                                                      \
        } else if (TRANSPOSES(a, b)) {                                                             \
            run(in, out, count, inverse, (real)scale, a, b);                                       \
        }                                                                                          \
    }
HEAD_RADICES(DEFINE)

#define ROW(a, b) [(a) * (b)] = BLENDS((a) * (b)) || TRANSPOSES(a, b) ? rows_##a##x##b : NULL,
rows_kernel *const VECTOR_NAME(short_rows)[MAX_FIXED_RADIX + 1] = {HEAD_RADICES(ROW)};
#endif
