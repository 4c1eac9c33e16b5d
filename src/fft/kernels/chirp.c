/* The two edges of a single Bluestein transform, with the chirp fused in. The lower
 * rows are padding: they are never read on the way in, nor computed on the way out. */
#include "fft/kernels/build.h"

#if LANES > 1
#include "fft/kernels/head.h"
#include "fft/kernels/paired.h"

enum { RADIX = LANES > SMALLEST_CHIRP_HEAD ? LANES : SMALLEST_CHIRP_HEAD, GROUPS = RADIX / LANES };

typedef vec number;
#define NUMBER(operation) paired_##operation

typedef struct {
    vec *rows;
} ends;

KERNEL vec fetch(const ends *at, const int j) {
    return at->rows[j];
}

KERNEL void deliver(const ends *at, const int k, vec value) {
    at->rows[k] = value;
}

#include "fft/kernels/butterfly.h"

/* The signal may start or end within a vector, whose first real is number `at` of `count`. */
static __attribute__((noinline)) vec load_part(const real *signal, ptrdiff_t at, ptrdiff_t count) {
    const ptrdiff_t first = at < 0 ? -at : 0;
    const ptrdiff_t end = count - at < LANES ? count - at : LANES;
    vec value = {0};
    memcpy((real *)&value + first, signal + (at + first), (size_t)(end - first) * sizeof(real));
    return value;
}

static __attribute__((noinline)) void store_part(real *signal, ptrdiff_t at, ptrdiff_t count,
                                                 vec value) {
    const ptrdiff_t first = at < 0 ? -at : 0;
    const ptrdiff_t end = count - at < LANES ? count - at : LANES;
    memcpy(signal + (at + first), (real *)&value + first, (size_t)(end - first) * sizeof(real));
}

#define LANE_TWICE(i) ((i) / 2)

KERNEL vec chirped(vec values, const bool is_real, const real *chirp) {
    return is_real ? SHUFFLE(values, values, LANE_TWICE) * vec_load(chirp)
                   : paired_mul(values, chirp);
}

/* Whether so many values from number n on belong to the signal, which is longer than that. */
KERNEL bool is_inside(const chirp_edge *edge, ptrdiff_t n, const size_t count) {
    return __builtin_expect((size_t)n <= edge->length - count, 1);
}

KERNEL bool is_outside(const chirp_edge *edge, ptrdiff_t n) {
    return n <= -HALF || n >= (ptrdiff_t)edge->length;
}

/* The values at a vector of places, times the chirp. */
KERNEL vec load_chirped(const chirp_edge *edge, const bool is_real, const real *in, size_t place) {
    const ptrdiff_t n = (ptrdiff_t)(place - edge->offset);
    const ptrdiff_t parts = is_real ? 1 : 2;
    const real *chirp = edge->chirp;
    if (is_inside(edge, n, is_real ? LANES : HALF)) {
        return chirped(vec_load(in + parts * n), is_real, chirp + 2 * n);
    }
    return is_outside(edge, n) ? (vec){0}
                               : chirped(load_part(in, parts * n, parts * (ptrdiff_t)edge->length),
                                         is_real, chirp + 2 * n);
}

/* Real results fill half of the vector. */
KERNEL vec results_at(const chirp_edge *edge, const bool is_real, ptrdiff_t n, vec values) {
    const vec product = paired_mul(values, (const real *)edge->chirp + 2 * n);
    return is_real ? SHUFFLE(product, product, LANE_EVEN) + (real)edge->addend : product;
}

KERNEL void store_chirped(const chirp_edge *edge, const bool is_real, real *out, size_t place,
                          vec values) {
    const ptrdiff_t n = (ptrdiff_t)(place - edge->offset);
    const ptrdiff_t parts = is_real ? 1 : 2;
    if (is_inside(edge, n, HALF)) {
        const vec results = results_at(edge, is_real, n, values);
        if (is_real) {
            __builtin_memcpy(out + n, &results, sizeof results / 2);
        } else {
            vec_store(out + 2 * n, results);
        }
    } else if (!is_outside(edge, n)) {
        store_part(out, parts * n, parts * (ptrdiff_t)edge->length,
                   results_at(edge, is_real, n, values));
    }
}

KERNEL void head_columns(const head_tables head, const bool two_level, const chirp_edge edge,
                         const bool is_real, const real *in, cvec *data, size_t first, size_t end) {
    for (; first < end; first += HALF) {
        const size_t column = first + HALF <= end ? first : end - HALF;
        vec even[RADIX / 2];
        vec odd[RADIX / 2];
        UNROLLED
        for (size_t j = 0; j < RADIX / 2; j++) {
            even[j] = odd[j] = load_chirped(&edge, is_real, in, column + j * head.columns);
            if (is_real && j < RADIX / 4) {
                const vec lower =
                    load_chirped(&edge, true, in, column + (j + RADIX / 2) * head.columns);
                even[j] += lower;
                odd[j] -= lower;
            }
        }
        UNROLLED
        for (int j = 0; j < RADIX / 2; j++) {
            odd[j] = rotated(odd[j], j, RADIX);
        }
        dft(even, RADIX / 2);
        dft(odd, RADIX / 2);
        vec rows[RADIX];
        UNROLLED
        for (int k = 0; k < RADIX; k++) {
            rows[k] = k % 2 == 0 ? even[k / 2] : odd[k / 2];
        }
        head_store(&head, two_level, false, rows, data, column, RADIX);
    }
}

/* The elements have their parts swapped, so that the way back could use forward butterflies.
 * Swapping them back here makes the last butterfly an inverse one. */
KERNEL void tail_columns(const head_tables head, const bool two_level, const chirp_edge edge,
                         const bool is_real, const cvec *data, real *out, size_t first,
                         size_t end) {
    for (; first < end; first += HALF) {
        const size_t column = first + HALF <= end ? first : end - HALF;
        vec rows[RADIX];
        UNROLLED
        for (size_t group = 0; group < GROUPS; group++) {
            const head_twiddles found = head_find_twiddles(&head, two_level, column, GROUPS, group);
            vec parts[LANES];
            UNROLLED
            for (size_t i = 0; i < HALF; i++) {
                const cvec value = cvec_mul(cvec_get(data + (column + i) * GROUPS + group),
                                            head_twiddle(&found, two_level, i * GROUPS));
                parts[2 * i] = value.im;
                parts[2 * i + 1] = value.re;
            }
            transpose(parts);
            UNROLLED
            for (int lane = 0; lane < LANES; lane++) {
                rows[(RADIX - head_row(RADIX, (int)group, lane)) % RADIX] = parts[lane];
            }
        }
        ends at = {rows};
        butterfly(&at, 4, RADIX / 4);
        const size_t wanted = is_real ? 3 * RADIX / 4 : RADIX / 2;
        UNROLLED
        for (size_t j = 0; j < wanted; j++) {
            store_chirped(&edge, is_real, out, column + j * head.columns, rows[j]);
        }
    }
}

void VECTOR_NAME(chirp_head)(const head_tables *head, const chirp_edge *edge, const void *in,
                             void *out, size_t first, size_t end) {
    if (edge->is_real) {
        head_columns(*head, true, *edge, true, in, out, first, end);
    } else if (head->coarse == NULL) {
        head_columns(*head, false, *edge, false, in, out, first, end);
    } else {
        head_columns(*head, true, *edge, false, in, out, first, end);
    }
}

void VECTOR_NAME(chirp_tail)(const head_tables *head, const chirp_edge *edge, const void *in,
                             void *out, size_t first, size_t end) {
    if (edge->is_real) {
        tail_columns(*head, true, *edge, true, in, out, first, end);
    } else if (head->coarse == NULL) {
        tail_columns(*head, false, *edge, false, in, out, first, end);
    } else {
        tail_columns(*head, true, *edge, false, in, out, first, end);
    }
}
#endif
