#include "tensor/arithmetic_kernels.h"

#include <stdbool.h>

#include "tensor/magnitude.h"

typedef enum {
    MULTIPLY_REAL,
    MULTIPLY_COMPLEX,
    MULTIPLY_ANY_COMPLEX,
    SCALE_COMPLEX,
    ADD,
    SUBTRACT,
    DIVIDE_REAL,
    DIVIDE_COMPLEX,
    DIVIDE_ANY_COMPLEX,
    LEAST,
    GREATEST,
    HYPOTENUSE
} operation;

enum { STEP = LANES == 1 ? 2 : LANES }; /* reals: a vector, and whole complex numbers */

#define LANE_RE(i) ((i) / 2 * 2)
#define LANE_IM(i) ((i) / 2 * 2 + 1)
#define LANE_PARTNER(i) ((i) ^ 1)
#define LANE_SIGN(i) ((i) % 2 == 0 ? -1 : 1)

/* The parts stay interleaved, since shuffles within a pair of lanes cost next to nothing. */
KERNEL void multiply_step(real *to, const real *a, const real *b) {
#if LANES == 1
    const real re = a[0] * b[0] - a[1] * b[1];
    to[1] = a[0] * b[1] + a[1] * b[0];
    to[0] = re;
#else
    const vec u = vec_load(a);
    const vec v = vec_load(b);
    const vec turned = SHUFFLE(v, v, LANE_PARTNER) * (vec){EACH_LANE(LANE_SIGN)};
    const vec across = SHUFFLE(u, u, LANE_IM) * turned;
    vec_store(to, SHUFFLE(u, u, LANE_RE) * v + across);
#endif
}

/* If both parts of a product fit, none of its four terms is over √2 times the limit. */
KERNEL void multiply_any_step(real *to, const real *a, const real *b) {
    real whole[STEP];
    real half[STEP];
    for (size_t i = 0; i < STEP; i += LANES) {
        vec_store(half + i, vec_load(a + i) * (real)0.5);
    }
    multiply_step(whole, a, b);
    multiply_step(half, half, b);
    for (size_t i = 0; i < STEP; i += LANES) {
        const vec plain = vec_load(whole + i);
        const vec doubled = vec_load(half + i) * 2;
        vec_store(to + i, vec_choose(vec_is_finite(plain) | vec_is_nan(doubled), plain, doubled));
    }
}

typedef struct {
    cvec value;
    vec factor, inverse;
} scaled_lanes;

/* Halves a number whose parts could overflow when added, and raises one whose terms could lose
 * digits at the bottom of the range. */
KERNEL scaled_lanes away_from_limits(cvec z) {
    const real least = (real)(VECTOR_DOUBLE ? 0x1p-960 : 0x1p-96);
    const real raised = (real)0x1p60;
    const vec size = vec_abs(z.re) + vec_abs(z.im);
    const vec_bits large = size == INFINITY;
    const vec_bits small = size < least;
    const vec one = vec_splat(1);
    const vec factor = vec_choose(large, one / 2, vec_choose(small, one * raised, one));
    const vec inverse = vec_choose(large, one * 2, vec_choose(small, one / raised, one));
    return (scaled_lanes){{z.re * factor, z.im * factor}, factor, inverse};
}

/* Smith's method, which squares nothing. */
KERNEL cvec quotient(cvec a, cvec b) {
    const vec_bits is_wide = vec_abs(b.re) >= vec_abs(b.im);
    const vec larger = vec_choose(is_wide, b.re, b.im);
    const vec smaller = vec_choose(is_wide, b.im, b.re);
    const vec ratio = vec_choose(smaller == 0, smaller, smaller / larger);
    const vec divisor = larger + smaller * ratio;
    const vec re = vec_choose(is_wide, a.re + a.im * ratio, a.re * ratio + a.im);
    const vec im = vec_choose(is_wide, a.im - a.re * ratio, a.im * ratio - a.re);
    return (cvec){re / divisor, im / divisor};
}

KERNEL cvec any_quotient(cvec a, cvec b) {
    const scaled_lanes top = away_from_limits(a);
    const scaled_lanes bottom = away_from_limits(b);
    const cvec scaled = quotient(top.value, bottom.value);
    const vec undo = top.inverse * bottom.factor;
    return (cvec){scaled.re * undo, scaled.im * undo};
}

KERNEL vec of_reals(operation what, vec a, vec b) {
    switch (what) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case DIVIDE_REAL:
        return a / b;
    case LEAST:
        return vec_choose(vec_is_nan(b), b, vec_at_most(a, b));
    case GREATEST:
        return vec_choose(vec_is_nan(b), b, vec_at_least(a, b));
    case HYPOTENUSE:
        return cvec_abs((cvec){a, b});
    default:
        return a * b;
    }
}

KERNEL void apply_step(operation what, real *to, const real *a, const real *b) {
    if (what == MULTIPLY_COMPLEX || what == SCALE_COMPLEX) {
        multiply_step(to, a, b);
    } else if (what == MULTIPLY_ANY_COMPLEX) {
        multiply_any_step(to, a, b);
    } else if (what == DIVIDE_ANY_COMPLEX) {
        cvec_store(to, any_quotient(cvec_load(a), cvec_load(b)));
    } else if (what == DIVIDE_COMPLEX) {
        cvec_store(to, quotient(cvec_load(a), cvec_load(b)));
    } else {
        UNROLLED
        for (size_t i = 0; i < STEP; i += LANES) {
            vec_store(to + i, of_reals(what, vec_load(a + i), vec_load(b + i)));
        }
    }
}

/* The last reals go through padded buffers and the same loop, so that they are fused, and rounded,
 * as they would be elsewhere. */
KERNEL void apply(operation what, real *to, const real *a, const real *b, size_t count) {
    const size_t step = what == DIVIDE_COMPLEX || what == DIVIDE_ANY_COMPLEX ? 2 * LANES : STEP;
    const size_t whole = count - count % step;
    const size_t rest_bytes = count % step * sizeof(real);
    real last_a[2 * LANES];
    real last_b[2 * LANES];
    memset(last_a, 0, step * sizeof(real));
    memset(last_b, 0, step * sizeof(real));
    memcpy(last_a, a + whole, rest_bytes);
    if (what != SCALE_COMPLEX) {
        memcpy(last_b, b + whole, rest_bytes);
    }
    for (size_t i = 0; what == SCALE_COMPLEX && i < step; i++) {
        last_b[i] = b[i % 2];
    }
    for (size_t done = 0; done < count; done += step) {
        const bool is_rest = done == whole;
        apply_step(what, is_rest ? last_a : to + done, is_rest ? last_a : a + done,
                   is_rest || what == SCALE_COMPLEX ? last_b : b + done);
    }
    memcpy(to + whole, last_a, rest_bytes);
}

/* clang-format off */
#define OPERATIONS(X) \
    X(multiply_real, MULTIPLY_REAL) X(multiply_complex, MULTIPLY_COMPLEX) \
    X(scale_complex, SCALE_COMPLEX) X(add, ADD) X(subtract, SUBTRACT) X(divide_real, DIVIDE_REAL) \
    X(divide_complex, DIVIDE_COMPLEX) X(least, LEAST) X(greatest, GREATEST) \
    X(hypotenuse, HYPOTENUSE) X(multiply_any_complex, MULTIPLY_ANY_COMPLEX) \
    X(divide_any_complex, DIVIDE_ANY_COMPLEX)
/* clang-format on */

#define DEFINITION(name, what)                                                                     \
    static void name(void *to, const void *a, const void *b, size_t count) {                       \
        apply(what, to, a, b, count);                                                              \
    }
OPERATIONS(DEFINITION)

typedef float singles LANES_OF(float);

static size_t rotate_singles(float *values, const void *factors, const void *common, size_t count) {
    real repeated[STEP];
    for (size_t i = 0; i < STEP; i++) {
        repeated[i] = ((const real *)common)[i % 2];
    }
    size_t done = 0;
    for (; done + STEP <= count; done += STEP) {
        real factor[STEP];
        real wide[STEP];
        singles narrow[STEP / LANES];
        memcpy(narrow, values + done, sizeof narrow);
        for (size_t i = 0; i < STEP / LANES; i++) {
            vec_store(wide + i * LANES, CONVERTED(vec, narrow[i]));
        }
        multiply_step(factor, repeated, (const real *)factors + done);
        multiply_step(wide, wide, factor);
        for (size_t i = 0; i < STEP / LANES; i++) {
            narrow[i] = CONVERTED(singles, vec_load(wide + i * LANES));
        }
        memcpy(values + done, narrow, sizeof narrow);
    }
    return done;
}

#define MEMBER(name, what) .name = (name),
const arithmetic_kernels VECTOR_NAME(calculators) = {.rotate_singles = rotate_singles,
                                                     OPERATIONS(MEMBER)};
