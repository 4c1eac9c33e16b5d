/* One butterfly down each vector of columns, straight from the input to the output. */
#include "fft/short_columns.h"

#include "fft/kernels/build.h"

extern const short_columns_table VECTOR_NAME(short_columns);

/* Narrower vectors are only the fallback of processors that have these. */
#if VECTOR_BYTES < 32 && (LANES == 1 || defined(__x86_64__))
const short_columns_table VECTOR_NAME(short_columns) = {{NULL}};
#else
#include "fft/kernels/paired.h"

typedef vec number;
#define NUMBER(operation) paired_##operation

typedef struct {
    const real *first_in, *other_in;
    ptrdiff_t in_step, out_step;
    real *out;
    real scale;
} ends;

KERNEL vec fetch(const ends *at, const ptrdiff_t j) {
    return vec_load(j == 0 ? at->first_in : at->other_in + j * at->in_step);
}

KERNEL void deliver(const ends *at, const ptrdiff_t k, vec value) {
    vec_store(at->out + k * at->out_step, value * at->scale);
}

#include "fft/kernels/butterfly.h"

KERNEL void run(const real *in, real *out, size_t columns, size_t count, bool inverse, real scale,
                const int a, const int b) {
    const ptrdiff_t step = (ptrdiff_t)(2 * columns);
    const ptrdiff_t item = step * a * b;
    for (; count > 0; count--, in += item, out += item) {
        for (ptrdiff_t i = 0; i < step; i += LANES) {
            real *to = out + i;
            ends at = {in + i,
                       in + i + (inverse ? item : 0),
                       afresh(inverse ? -step : step),
                       afresh(step),
                       to,
                       scale};
            butterfly(&at, a, b);
        }
    }
}

#define DEFINE(a, b)                                                                               \
    static void columns_##a##x##b(const void *in, void *out, size_t columns, size_t count,         \
                                  bool inverse, double scale) {                                    \
        run(in, out, columns, count, inverse, (real)scale, a, b);                                  \
    }
#if VECTOR_BYTES == 64
#define RADICES(X) SHORT_HEADS(X) X(3, 4) X(4, 4) X(8, 4)
#else
#define RADICES(X) SHORT_HEADS(X) X(3, 4) X(4, 4)
#endif
RADICES(DEFINE)

#define ROW(a, b) [(a) * (b)] = columns_##a##x##b,
const short_columns_table VECTOR_NAME(short_columns) = {{RADICES(ROW)}};
#endif
