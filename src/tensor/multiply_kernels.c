#include "tensor/multiply_kernels.h"

#include "fft/vector.h"

typedef enum { MULTIPLY_REAL, MULTIPLY_COMPLEX, SUBTRACT } operation;

/* The last reals go through padded buffers and the same instructions, so that they are fused, and
 * rounded, as they would be elsewhere. */
KERNEL void apply(operation what, real *to, const real *a, const real *b, size_t count) {
    const size_t step = (size_t)LANES * (what == MULTIPLY_COMPLEX ? 2 : 1);
    real padded[2][2 * LANES] = {{0}};
    for (size_t done = 0; done < count; done += step) {
        const size_t left = count - done;
        const real *x = left < step ? memcpy(padded[0], a + done, left * sizeof(real)) : a + done;
        const real *y = left < step ? memcpy(padded[1], b + done, left * sizeof(real)) : b + done;
        real *result = left < step ? padded[0] : to + done;
        if (what == MULTIPLY_COMPLEX) {
            const cvec u = cvec_load(x);
            const cvec v = cvec_load(y);
            cvec_store(result, (cvec){u.re * v.re - u.im * v.im, u.re * v.im + u.im * v.re});
        } else {
            vec_store(result,
                      what == SUBTRACT ? vec_load(x) - vec_load(y) : vec_load(x) * vec_load(y));
        }
        if (left < step) {
            memcpy(to + done, result, left * sizeof(real));
        }
    }
}

static void multiply_real(void *to, const void *a, const void *b, size_t count) {
    apply(MULTIPLY_REAL, to, a, b, count);
}

static void multiply_complex(void *to, const void *a, const void *b, size_t count) {
    apply(MULTIPLY_COMPLEX, to, a, b, count);
}

static void subtract(void *to, const void *a, const void *b, size_t count) {
    apply(SUBTRACT, to, a, b, count);
}

const multiply_kernels VECTOR_NAME(multipliers) = {multiply_real, multiply_complex, subtract};
