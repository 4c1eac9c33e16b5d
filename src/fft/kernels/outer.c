/* The last pass, which interleaves its results into a strip. */
#include "fft/kernels/build.h"
#include "fft/kernels/prefetch.h"
#include "fft/kernels/shuffle.h"
#include "fft/kernels/split.h"

typedef cvec number;
#define NUMBER(operation) cvec_##operation

typedef struct {
    bool twiddled;
    const cvec *data;
    ptrdiff_t span;
    const real *twiddles;
    real *out;
    ptrdiff_t out_step, high, ahead;
} ends;

KERNEL cvec fetch(const ends *at, const ptrdiff_t j) {
    const cvec value = cvec_get(at->data + j * at->span);
    return at->twiddled && j > 0 ? cvec_twiddled(value, at->twiddles, j - 1) : value;
}

KERNEL void deliver(const ends *at, const ptrdiff_t k, cvec value) {
    if (at->ahead > 0) {
        prefetch_vectors(at->out + k * at->out_step + at->ahead, 2);
    }
    const cvec joined = join_parts(value);
    vec_store(at->out + k * at->out_step, joined.re);
    vec_store(at->out + k * at->out_step + at->high, joined.im);
}

#include "fft/kernels/butterfly.h"

KERNEL void scatter(const cvec *data, real *out, const strip *shape, const real *twiddles,
                    size_t span, size_t count, const bool twiddled, const int a, const int b) {
    const size_t columns = shape->columns;
    const size_t last = columns > LANES ? columns - LANES : 0;
    const size_t pitch = shape->pitch;
    const size_t row_step = 2 * shape->row_step;
    const size_t twiddle_step = twiddled ? 2 * (size_t)(a * b - 1) : 0;
    ends at = {twiddled, data, (ptrdiff_t)span, twiddles, out, (ptrdiff_t)(row_step * span),
               LANES,    0};
    if (LANES > 1 && columns == LANES && row_step == (size_t)2 * LANES) {
        /* The strip is a plain array, as for most single transforms: one loop and one stride. */
        for (; count > 0; count--, at.data++, at.out += (size_t)2 * LANES) {
            at.span = afresh(at.span);
            at.out_step = at.span * 2 * LANES;
            butterfly(&at, a, b);
            at.twiddles = twiddled ? at.twiddles + twiddle_step : NULL;
        }
        return;
    }
    at.ahead = 2 * (ptrdiff_t)shape->ahead;
    at.high = (ptrdiff_t)(2 * (columns - last)) - LANES;
    for (; count > 0; count--, data++, out += row_step) {
        at.data = data;
        for (size_t column = 0; column < columns; column += LANES, at.data += pitch) {
            at.span = afresh(at.span);
            at.out_step = afresh(at.out_step);
            at.out = out + 2 * (column < last ? column : last);
            butterfly(&at, a, b);
        }
        at.twiddles = twiddled ? at.twiddles + twiddle_step : NULL;
    }
}

/* Without twiddles it is a plain copy, or the only pass after a head, which needs several lanes. */
#define SUITS(twiddled, a, b)                                                                      \
    ((a) * (b) == 1 ? !(twiddled) : FOLLOWS_LEAF(a, b) && ((twiddled) || LANES > 1))
#define DEFINE_ONE(name, twiddled, a, b)                                                           \
    static void name##_##a##x##b(const void *data, void *out, const strip *shape,                  \
                                 const void *twiddles, size_t span, size_t count) {                \
        if (SUITS(twiddled, a, b)) {                                                               \
            scatter(data, out, shape, twiddles, span, count, twiddled, a, b);                      \
        }                                                                                          \
    }
#define DEFINE(a, b) DEFINE_ONE(leaf, false, a, b) DEFINE_ONE(in_time, true, a, b)
PASS_RADICES(DEFINE)

#define ROW(a, b)                                                                                  \
    [(a) * (b)] = {SUITS(false, a, b) ? leaf_##a##x##b : NULL,                                     \
                   SUITS(true, a, b) ? in_time_##a##x##b : NULL},
const outer_kernels VECTOR_NAME(outer)[MAX_FIXED_RADIX + 1] = {PASS_RADICES(ROW)};
