/* Whole transforms of a fixed radix in registers, on half a vector of rows at a time. An inverse
 * transform is the conjugate of the forward transform of the conjugate. */
#include "fft/kernels/build.h"

#if LANES == 1
rows_kernel *const VECTOR_NAME(short_rows)[MAX_FIXED_RADIX + 1] = {NULL};
#else
#include "fft/kernels/rows.h"

/* Half a vector of rows of an odd length is that many whole vectors, in which each lane has each
 * place in a row once. So blends and a rotation sort them, with no transposition. */
enum { LONGEST_BLENDED = 7 };
#define BLENDS(length) (HALF > 1 && (length) % 2 == 1 && (length) <= LONGEST_BLENDED)

#if VECTOR_DOUBLE
typedef int64_t lane_mask __attribute__((vector_size(VECTOR_BYTES)));
#else
typedef int32_t lane_mask __attribute__((vector_size(VECTOR_BYTES)));
#endif

/* In the lanes where vector `index` of the rows holds this place, takes `wanted`. */
KERNEL vec blend(vec rest, vec wanted, const size_t index, const size_t place,
                 const size_t length) {
#define HOLDS_PLACE(i) ((index * HALF + (i) / 2) % length == place ? -1 : 0)
    const lane_mask mask = {EACH_LANE(HOLDS_PLACE)};
    return (vec)(((lane_mask)wanted & mask) | ((lane_mask)rest & ~mask));
}

#define ROTATED(i, by) (((i) + 2 * (by)) % LANES)
#define EACH_ROTATION(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define ROTATED_1(i) ROTATED(i, 1)
#define ROTATED_2(i) ROTATED(i, 2)
#define ROTATED_3(i) ROTATED(i, 3)
#define ROTATED_4(i) ROTATED(i, 4)
#define ROTATED_5(i) ROTATED(i, 5)
#define ROTATED_6(i) ROTATED(i, 6)
#define ROTATED_7(i) ROTATED(i, 7)

KERNEL vec lanes_rotated(vec value, const size_t by) {
#define ROTATION(n) by % HALF == (n) ? SHUFFLE(value, value, ROTATED_##n):
    return EACH_ROTATION(ROTATION) value;
}

KERNEL void blended_load(const real *in, const size_t length, vec factor, vec *values) {
    UNROLLED
    for (size_t place = 0; place < length; place++) {
        vec value = vec_load(in);
        UNROLLED
        for (size_t index = 1; index < length; index++) {
            value = blend(value, vec_load(in + index * LANES), index, place, length);
        }
        values[place] = lanes_rotated(value, place) * factor;
    }
}

KERNEL void blended_store(real *out, const size_t length, vec factor, vec *values) {
    UNROLLED
    for (size_t place = 0; place < length; place++) {
        values[place] = lanes_rotated(values[place] * factor, HALF - place % HALF);
    }
    UNROLLED
    for (size_t index = 0; index < length; index++) {
        vec value = values[0];
        UNROLLED
        for (size_t place = 1; place < length; place++) {
            value = blend(value, values[place], index, place, length);
        }
        vec_store(out + index * LANES, value);
    }
}

/* Rows that are shorter than a vector end in a copy, and the others as all rows do. */
KERNEL void run_blended(const real *in, real *out, size_t count, vec sign, real scale, const int a,
                        const int b) {
    const size_t length = (size_t)a * (size_t)b;
    for (size_t first = 0; first < count; first += HALF) {
        const bool is_whole = count - first >= HALF;
        const size_t bytes = (count - first) * length * 2 * sizeof(real);
        real rest[LONGEST_BLENDED * LANES];
        vec values[LONGEST_BLENDED];
        vec bins[LONGEST_BLENDED];
        if (is_whole) {
            blended_load(in + 2 * length * first, length, sign, values);
        } else if (length < HALF) {
            memcpy(memset(rest, 0, sizeof rest), in + 2 * length * first, bytes);
            blended_load(rest, length, sign, values);
        } else {
            rows_load(in, first, count, length, sign, values);
        }
        ends at = {values, bins};
        butterfly(&at, a, b);
        if (is_whole || length < HALF) {
            blended_store(is_whole ? out + 2 * length * first : rest, length, sign * scale, bins);
        } else {
            rows_store(out, first, count, length, sign * scale, bins);
        }
        if (!is_whole && length < HALF) {
            memcpy(out + 2 * length * first, rest, bytes);
        }
    }
}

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
        if (BLENDS((a) * (b))) {                                                                   \
            run_blended(in, out, count, rows_sign(inverse), (real)scale, a, b);                    \
        } else if (WORTH_SPREADING(a, b)) {                                                        \
            run(in, out, count, inverse, (real)scale, a, b);                                       \
        }                                                                                          \
    }
HEAD_RADICES(DEFINE)

#define ROW(a, b) [(a) * (b)] = BLENDS((a) * (b)) || WORTH_SPREADING(a, b) ? rows_##a##x##b : NULL,
rows_kernel *const VECTOR_NAME(short_rows)[MAX_FIXED_RADIX + 1] = {HEAD_RADICES(ROW)};
#endif
