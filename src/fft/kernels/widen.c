/* Between real numbers and interleaved complex ones. */
#include "fft/kernels/build.h"

void VECTOR_NAME(widen)(const void *in, void *out, size_t count) {
    const real *from = in;
    real *to = out;
    for (size_t next = 0; count >= LANES && next < count; next += LANES) {
        const size_t n = next + LANES <= count ? next : count - LANES;
        cvec_store(to + 2 * n, (cvec){.re = vec_load(from + n)});
    }
    for (size_t n = 0; count < LANES && n < count; n++) {
        to[2 * n] = from[n];
        to[2 * n + 1] = 0;
    }
}

void VECTOR_NAME(narrow)(const void *in, void *out, size_t count) {
    const real *from = in;
    real *to = out;
    for (size_t next = 0; count >= LANES && next < count; next += LANES) {
        const size_t n = next + LANES <= count ? next : count - LANES;
        vec_store(to + n, cvec_load(from + 2 * n).re);
    }
    for (size_t n = 0; count < LANES && n < count; n++) {
        to[n] = from[2 * n];
    }
}
