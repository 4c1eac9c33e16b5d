#include "tensor/multiply_kernels.h"

#include <stdbool.h>

#include "fft/vector.h"

typedef enum { MULTIPLY_REAL, MULTIPLY_COMPLEX, SCALE_COMPLEX, SUBTRACT } operation;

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

KERNEL void apply_step(operation what, real *to, const real *a, const real *b) {
    if (what == MULTIPLY_COMPLEX || what == SCALE_COMPLEX) {
        multiply_step(to, a, b);
        return;
    }
    UNROLLED
    for (size_t i = 0; i < STEP; i += LANES) {
        vec_store(to + i, what == SUBTRACT ? vec_load(a + i) - vec_load(b + i)
                                           : vec_load(a + i) * vec_load(b + i));
    }
}

/* The last reals go through padded buffers and the same loop, so that they are fused, and rounded,
 * as they would be elsewhere. */
KERNEL void apply(operation what, real *to, const real *a, const real *b, size_t count) {
    const size_t whole = count - count % STEP;
    const size_t rest_bytes = count % STEP * sizeof(real);
    real padded[2][STEP] = {{0}};
    memcpy(padded[0], a + whole, rest_bytes);
    if (what != SCALE_COMPLEX) {
        memcpy(padded[1], b + whole, rest_bytes);
    }
    for (size_t i = 0; what == SCALE_COMPLEX && i < STEP; i++) {
        padded[1][i] = b[i % 2];
    }
    for (size_t done = 0; done < count; done += STEP) {
        const bool is_rest = done == whole;
        apply_step(what, is_rest ? padded[0] : to + done, is_rest ? padded[0] : a + done,
                   is_rest || what == SCALE_COMPLEX ? padded[1] : b + done);
    }
    memcpy(to + whole, padded[0], rest_bytes);
}

static void multiply_real(void *to, const void *a, const void *b, size_t count) {
    apply(MULTIPLY_REAL, to, a, b, count);
}

static void multiply_complex(void *to, const void *a, const void *b, size_t count) {
    apply(MULTIPLY_COMPLEX, to, a, b, count);
}

static void scale_complex(void *to, const void *a, const void *b, size_t count) {
    apply(SCALE_COMPLEX, to, a, b, count);
}

static void subtract(void *to, const void *a, const void *b, size_t count) {
    apply(SUBTRACT, to, a, b, count);
}

const multiply_kernels VECTOR_NAME(multipliers) = {multiply_real, multiply_complex, scale_complex,
                                                   subtract};
