/* The passes that only a convolution needs. It goes forward by decimation in frequency and back by
 * decimation in time, so its spectrum stays in digit-reversed order. */
#include "fft/kernels/build.h"
#include "fft/kernels/split.h"

typedef enum { BY_NOTHING, BY_TWIDDLES, BY_ELEMENTS, BY_SCALARS } multiplier;

typedef cvec number;
#define NUMBER(operation) cvec_##operation

typedef struct {
    multiplier by;
    const cvec *from;
    ptrdiff_t from_span;
    cvec *to;
    ptrdiff_t to_span;
    const real *factors;
} ends;

KERNEL cvec fetch(const ends *at, const ptrdiff_t j) {
    return cvec_get(at->from + j * at->from_span);
}

KERNEL void deliver(const ends *at, const ptrdiff_t k, cvec value) {
    if (at->by == BY_TWIDDLES && k > 0) {
        value = cvec_twiddled(value, at->factors, k - 1);
    } else if (at->by == BY_ELEMENTS) {
        const cvec *spectrum = (const void *)at->factors;
        value = cvec_swapped(cvec_mul(value, cvec_get(spectrum + k * at->from_span)));
    } else if (at->by == BY_SCALARS) {
        value = cvec_swapped(cvec_twiddled(value, at->factors, k * at->from_span));
    }
    cvec_put(at->to + k * at->to_span, value);
}

#include "fft/kernels/butterfly.h"

KERNEL void in_frequency(cvec *data, const real *twiddles, size_t span, size_t count, size_t blocks,
                         const int a, const int b) {
    const size_t radix = (size_t)a * (size_t)b;
    for (; blocks > 0; blocks--, data += radix * span) {
        for (size_t k = 0; k < count; k++) {
            ends at = {BY_TWIDDLES, data + k,        (ptrdiff_t)span,
                       data + k,    (ptrdiff_t)span, twiddles + 2 * (radix - 1) * k};
            butterfly(&at, a, b);
        }
    }
}

KERNEL void filter(cvec *data, const real *spectrum, size_t span, size_t blocks,
                   const multiplier by, const int a, const int b) {
    const size_t block = (size_t)(a * b) * span;
    const size_t reals = by == BY_ELEMENTS ? (size_t)2 * LANES : 2;
    for (size_t k = 0; k < span; k++) {
        for (size_t at = k; at < blocks * block; at += block) {
            cvec product[MAX_FIXED_RADIX];
            ends there = {by, data + at, (ptrdiff_t)span, product, 1, spectrum + at * reals};
            butterfly(&there, a, b);
            ends back = {BY_NOTHING, product, 1, data + at, (ptrdiff_t)span, NULL};
            butterfly(&back, a, b);
        }
    }
}

#define DEFINE_FILTER(name, by, a, b)                                                              \
    static void name##_##a##x##b(void *data, const void *spectrum, size_t span, size_t blocks) {   \
        filter(data, spectrum, span, blocks, by, a, b);                                            \
    }
#define DEFINE(a, b)                                                                               \
    static void in_frequency_##a##x##b(void *data, const void *twiddles, size_t span,              \
                                       size_t count, size_t blocks) {                              \
        in_frequency(data, twiddles, span, count, blocks, a, b);                                   \
    }                                                                                              \
    DEFINE_FILTER(filter, BY_ELEMENTS, a, b) DEFINE_FILTER(filter_all, BY_SCALARS, a, b)
CONVOLUTION_RADICES(DEFINE)

#define ROW(a, b) [(a) * (b)] = {in_frequency_##a##x##b, filter_##a##x##b, filter_all_##a##x##b},
const convolution_kernels VECTOR_NAME(convolution)[MAX_FIXED_RADIX + 1] = {
    CONVOLUTION_RADICES(ROW)};
