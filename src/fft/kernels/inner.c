/* The passes that write elements: in place, or gathering them from a strip. */
#include "fft/kernels/build.h"
#include "fft/kernels/prefetch.h"
#include "fft/kernels/shuffle.h"
#include "fft/kernels/split.h"

typedef enum { FROM_ELEMENTS, FROM_TWIDDLED, FROM_STRIP } origin;

typedef cvec number;
#define NUMBER(operation) cvec_##operation

typedef struct {
    origin from;
    cvec *data;
    ptrdiff_t span;
    const real *twiddles;
    const real *first_row, *other_rows;
    ptrdiff_t row_step, high, ahead;
} ends;

KERNEL cvec fetch(const ends *at, const ptrdiff_t j) {
    if (at->from == FROM_STRIP) {
        const real *row = j == 0 ? at->first_row : at->other_rows + j * at->row_step;
        if (at->ahead > 0) {
            prefetch_vectors(row + at->ahead, 2);
        }
        return split_parts(vec_load(row), vec_load(row + at->high));
    }
    const cvec value = cvec_get(at->data + j * at->span);
    if (at->from == FROM_ELEMENTS || j == 0) {
        return value;
    }
    return cvec_twiddled(value, at->twiddles, j - 1);
}

KERNEL void deliver(const ends *at, const ptrdiff_t k, cvec value) {
    cvec_put(at->data + k * at->span, value);
}

#include "fft/kernels/butterfly.h"

KERNEL void leaf(cvec *data, size_t span, size_t blocks, const int a, const int b) {
    const size_t block = (size_t)(a * b) * span;
    for (size_t k = 0; k < span; k++) {
        ends at = {.from = FROM_ELEMENTS, .data = data + k, .span = (ptrdiff_t)span};
        for (size_t left = blocks; left > 0; left--, at.data += block) {
            at.span = afresh(at.span);
            butterfly(&at, a, b);
        }
    }
}

KERNEL void in_time(cvec *data, const real *twiddles, size_t span, size_t count, size_t blocks,
                    const int a, const int b) {
    const size_t radix = (size_t)a * (size_t)b;
    for (; blocks > 0; blocks--, data += radix * span) {
        ends at = {FROM_TWIDDLED, data, (ptrdiff_t)span, .twiddles = twiddles};
        for (; at.data < data + count; at.data++, at.twiddles += 2 * (radix - 1)) {
            at.span = afresh(at.span);
            butterfly(&at, a, b);
        }
    }
}

KERNEL void gather(const real *in, cvec *data, const strip *shape, const uint32_t *places,
                   size_t count, bool inverse, const int a, const int b) {
    const size_t columns = shape->columns;
    const size_t last = columns > LANES ? columns - LANES : 0;
    const size_t pitch = shape->pitch;
    const size_t row_step = 2 * shape->row_step;
    const ptrdiff_t step = (ptrdiff_t)(row_step * count);
    ends at = {.from = FROM_STRIP, .span = 1, .row_step = inverse ? -step : step};
    at.ahead = 2 * (ptrdiff_t)shape->ahead;
    at.high = (ptrdiff_t)(2 * (columns - last)) - LANES;
    for (size_t n = 0; n < count; n++, in += row_step) {
        at.data = data + places[n];
        for (size_t column = 0; column < columns; column += LANES, at.data += pitch) {
            at.row_step = afresh(at.row_step);
            at.first_row = in + 2 * (column < last ? column : last);
            at.other_rows = at.first_row + (inverse ? step * a * b : 0);
            butterfly(&at, a, b);
        }
    }
}

#define DEFINE(a, b)                                                                               \
    static void leaf_##a##x##b(void *data, const void *twiddles, size_t span, size_t count,        \
                               size_t blocks) {                                                    \
        (void)twiddles, (void)count;                                                               \
        leaf(data, span, blocks, a, b);                                                            \
    }                                                                                              \
    static void in_time_##a##x##b(void *data, const void *twiddles, size_t span, size_t count,     \
                                  size_t blocks) {                                                 \
        if (FOLLOWS_LEAF(a, b)) {                                                                  \
            in_time(data, twiddles, span, count, blocks, a, b);                                    \
        }                                                                                          \
    }                                                                                              \
    static void gather_##a##x##b(const void *in, void *data, const strip *shape,                   \
                                 const uint32_t *places, size_t count, bool inverse) {             \
        gather(in, data, shape, places, count, inverse, a, b);                                     \
    }
PASS_RADICES(DEFINE)

#define ROW(a, b)                                                                                  \
    [(a) * (b)] = {leaf_##a##x##b, FOLLOWS_LEAF(a, b) ? in_time_##a##x##b : NULL, gather_##a##x##b},
const inner_kernels VECTOR_NAME(inner)[MAX_FIXED_RADIX + 1] = {PASS_RADICES(ROW)};
