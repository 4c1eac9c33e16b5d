/* Elementwise products on arrays of elements. */
#include "fft/kernels/build.h"
#include "fft/kernels/paired.h"
#include "fft/kernels/split.h"

void VECTOR_NAME(multiply)(void *to, size_t to_step, const void *from, size_t from_step,
                           const void *factors, size_t count, bool swap) {
    for (size_t i = 0; i < count; i++) {
        cvec value = cvec_get((const cvec *)from + i * from_step);
        if (swap) {
            value = cvec_swapped(value);
        }
        if (factors != NULL) {
            value = cvec_mul(value, cvec_splat((const real *)factors + 2 * i));
        }
        cvec_put((cvec *)to + i * to_step, value);
    }
}

void VECTOR_NAME(scale)(void *data, size_t count, double factor) {
    for (cvec *element = data; count > 0; count--, element++) {
        cvec_put(element, cvec_scaled(cvec_get(element), (real)factor));
    }
}

void VECTOR_NAME(multiply_signal)(void *data, const void *factors, size_t count) {
    real *values = data;
    const real *by = factors;
    size_t i = 0;
#if LANES > 1
    for (; i + LANES <= 2 * count; i += LANES) {
        vec_store(values + i, paired_mul(vec_load(values + i), by + i));
    }
#endif
    for (; i < 2 * count; i += 2) {
        const real re = values[i] * by[i] - values[i + 1] * by[i + 1];
        values[i + 1] = values[i] * by[i + 1] + values[i + 1] * by[i];
        values[i] = re;
    }
}
