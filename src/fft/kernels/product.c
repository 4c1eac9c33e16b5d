/* Elementwise products on arrays of elements. */
#include "fft/kernels/build.h"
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
