/* The two edges of a single Bluestein transform, with the chirp fused in. The lower half of the
 * rows is padding: it is never read on the way in, nor computed on the way out. */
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

/* The chirp's table goes on to the end of the last vector, but the signal does not. */
static __attribute__((noinline)) vec load_end(const real *from, size_t numbers) {
    vec value = {0};
    memcpy(&value, from, 2 * numbers * sizeof(real));
    return value;
}

static __attribute__((noinline)) void store_end(real *to, vec value, size_t numbers) {
    memcpy(to, &value, 2 * numbers * sizeof(real));
}

KERNEL void head_columns(const head_tables head, const bool two_level, const real *in, cvec *data,
                         const real *chirp, size_t length, size_t first, size_t end) {
    for (; first < end; first += HALF) {
        const size_t column = first + HALF <= end ? first : end - HALF;
        vec even[RADIX / 2];
        vec odd[RADIX / 2];
        UNROLLED
        for (size_t j = 0; j < RADIX / 2; j++) {
            const size_t n = column + j * head.columns;
            even[j] = (vec){0};
            if (__builtin_expect(n + HALF <= length, 1)) {
                even[j] = paired_mul(vec_load(in + 2 * n), chirp + 2 * n);
            } else if (n < length) {
                even[j] = paired_mul(load_end(in + 2 * n, length - n), chirp + 2 * n);
            }
        }
        UNROLLED
        for (int j = 0; j < RADIX / 2; j++) {
            odd[j] = rotated(even[j], j, RADIX);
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
KERNEL void tail_columns(const head_tables head, const bool two_level, const cvec *data, real *out,
                         const real *chirp, size_t length, size_t first, size_t end) {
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
        UNROLLED
        for (size_t j = 0; j < RADIX / 2; j++) {
            const size_t n = column + j * head.columns;
            if (__builtin_expect(n + HALF <= length, 1)) {
                vec_store(out + 2 * n, paired_mul(rows[j], chirp + 2 * n));
            } else if (n < length) {
                store_end(out + 2 * n, paired_mul(rows[j], chirp + 2 * n), length - n);
            }
        }
    }
}

void VECTOR_NAME(chirp_head)(const head_tables *head, const void *in, void *out, const void *chirp,
                             size_t length, size_t first, size_t end) {
    if (head->coarse == NULL) {
        head_columns(*head, false, in, out, chirp, length, first, end);
    } else {
        head_columns(*head, true, in, out, chirp, length, first, end);
    }
}

void VECTOR_NAME(chirp_tail)(const head_tables *head, const void *in, void *out, const void *chirp,
                             size_t length, size_t first, size_t end) {
    if (head->coarse == NULL) {
        tail_columns(*head, false, in, out, chirp, length, first, end);
    } else {
        tail_columns(*head, true, in, out, chirp, length, first, end);
    }
}
#endif
