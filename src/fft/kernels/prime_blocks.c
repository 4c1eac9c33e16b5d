/* One complex transform of a prime length, in blocks. Every array has a row for each value or bin
 * of a block, and a column for each block. */
#include "fft/prime_blocks.h"

#include "fft/vector.h"

#if LANES == 1
const prime_blocks_table VECTOR_NAME(prime_blocks) = {NULL};
#else
#include "fft/kernels/paired.h"

/* The most vectors of sums that fit the registers, and the most terms that are added in a row. */
enum { MOST_VECTORS = 3, SHORT_RUN = 6 };

/* One complex number as a vector of its own. */
typedef real pair __attribute__((vector_size(2 * REAL_BYTES), aligned(REAL_BYTES), may_alias));

typedef vec number;
#define NUMBER(operation) paired_##operation

typedef struct {
    const real *from;
    real *to;
    ptrdiff_t step;
    int inputs, outputs;
} ends;

KERNEL vec fetch(const ends *at, const int j) {
    return j < at->inputs ? vec_load(at->from + j * at->step) : (vec){0};
}

KERNEL void deliver(const ends *at, const int k, vec value) {
    if (k < at->outputs) {
        vec_store(at->to + k * at->step, value);
    }
}

#include "fft/kernels/butterfly.h"

KERNEL void down_columns(const pair *from, pair *to, size_t pitch, const bool is_to_bins,
                         const int a, const int b) {
    for (size_t block = 0; block < pitch; block += HALF) {
        ends at = {(const real *)(from + block), (real *)(to + block), afresh(2 * (ptrdiff_t)pitch),
                   is_to_bins ? a * b / 2 : a * b, is_to_bins ? a * b : a * b / 2};
        butterfly(&at, a, b);
    }
}

KERNEL void transform_blocks(const prime_tables *tables, const pair *from, pair *to,
                             const bool is_to_bins) {
    if (tables->values == SHORTEST_BLOCK) {
        down_columns(from, to, tables->pitch, is_to_bins, 4, 5);
    } else if (tables->values == LONGEST_BLOCK) {
        down_columns(from, to, tables->pitch, is_to_bins, 4, 7);
    } else {
        down_columns(from, to, tables->pitch, is_to_bins, 8, 3);
    }
}

#define FIRST_OF_BOTH(i) (PAIR_FIRST(i) + (i) % 2 * LANES)
#define SECOND_OF_BOTH(i) (FIRST_OF_BOTH(i) + 1)

/* A bin and its twin, whose spectrum is the conjugate. */
typedef struct {
    const real *bins, *twins;
    real *sums, *twin_sums;
    const real *spectrum;
    bool is_real;
} bin_rows;

/* sums[m] = Σ bins[q]·spectrum[q + m], for so many vectors of m from `first`. */
KERNEL void sum_blocks(const bin_rows rows, size_t blocks, size_t run, size_t first,
                       const size_t vectors) {
    for (size_t q = 0; q < blocks;) {
        const bool is_first = q == 0;
        vec parts[MOST_VECTORS][4];
        UNROLLED
        for (size_t i = 0; i < vectors; i++) {
            parts[i][0] = parts[i][1] = parts[i][2] = parts[i][3] = (vec){0};
        }
        for (const size_t end = q + run < blocks ? q + run : blocks; q < end; q++) {
            vec factors[MOST_VECTORS];
            UNROLLED
            for (size_t i = 0; i < vectors; i++) {
                factors[i] =
                    *(const volatile unaligned_vec *)(rows.spectrum + 2 * (q + first) + i * LANES);
            }
            UNROLLED
            for (size_t part = 0; part < 4; part++) {
                const real value = (part < 2 ? rows.bins : rows.twins)[2 * q + part % 2];
                UNROLLED
                for (size_t i = 0; i < vectors; i++) {
                    parts[i][part] += factors[i] * value;
                }
            }
        }
        UNROLLED
        for (size_t i = 0; i < vectors; i++) {
            const vec *by = parts[i];
            const vec sum = rows.is_real ? SHUFFLE(by[0], by[1], FIRST_OF_BOTH)
                                         : paired_add_turned(by[0], by[1], -1);
            const vec twin = rows.is_real
                                 ? SHUFFLE(by[2], by[3], SECOND_OF_BOTH)
                                 : paired_conjugate(by[2]) + SHUFFLE(by[3], by[3], PAIR_OTHER);
            real *to = rows.sums + 2 * first + i * LANES;
            real *twin_to = rows.twin_sums + 2 * first + i * LANES;
            vec_store(to, is_first ? sum : sum + vec_load(to));
            vec_store(twin_to, is_first ? twin : twin + vec_load(twin_to));
        }
    }
}

static void sum_bins(const prime_tables *tables, const pair *spectra, const pair *bins,
                     pair *sums) {
    const size_t pitch = tables->pitch;
    const size_t blocks = tables->blocks;
    const size_t run = (blocks - 1) / ((blocks - 1) / SHORT_RUN + 1) + 1;
    for (size_t k = 0; k < tables->values; k++) {
        const size_t twin = k == 0 ? tables->values : 2 * tables->values - k;
        const bin_rows rows = {(const real *)(bins + k * pitch),
                               (const real *)(bins + twin * pitch),
                               (real *)(sums + k * pitch),
                               (real *)(sums + twin * pitch),
                               (const real *)(spectra + 2 * k * pitch),
                               k == 0};
        for (size_t first = 0; first < pitch;) {
            const size_t left = (pitch - first) / HALF;
            if (left == 1) {
                sum_blocks(rows, blocks, run, first, 1);
                first += HALF;
            } else if (left == 2 || left == 4) {
                sum_blocks(rows, blocks, run, first, 2);
                first += (size_t)2 * HALF;
            } else {
                sum_blocks(rows, blocks, run, first, MOST_VECTORS);
                first += (size_t)MOST_VECTORS * HALF;
            }
        }
    }
}

/* The last vector of each row is filled up with zeros. */
static void fold_signal(const prime_tables tables, const pair *x, pair *even, pair *odd) {
    for (size_t j = 0; j < tables.values; j++) {
        size_t at = j * tables.pitch;
        vec_store((real *)(even + at + tables.pitch - HALF), (vec){0});
        vec_store((real *)(odd + at + tables.pitch - HALF), (vec){0});
        for (size_t q = j; q < tables.prime / 2; q += tables.values, at++) {
            const pair value = x[tables.powers[q]];
            const pair mirror = x[tables.prime - tables.powers[q]];
            even[at] = value + mirror;
            odd[at] = value - mirror;
        }
    }
}

static void unfold_bins(const prime_tables tables, pair *even, pair *odd, pair *y) {
    for (size_t at = 0; at < tables.values * tables.pitch; at += HALF) {
        const vec cosines = vec_load((const real *)(even + at));
        const vec sines = vec_load((const real *)(odd + at));
        vec_store((real *)(even + at), paired_add_turned(cosines, sines, -1));
        vec_store((real *)(odd + at), paired_add_turned(cosines, sines, 1));
    }
    for (size_t j = 0; j < tables.values; j++) {
        for (size_t m = j, at = j * tables.pitch; m < tables.prime / 2; m += tables.values, at++) {
            const size_t k = tables.powers[m];
            y[k] = even[at];
            y[tables.prime - k] = odd[at];
        }
    }
}

/* Adding to bin 0 of a block adds to all its values. */
static void transform(const prime_tables *tables, const void *in, void *out, void *work) {
    const size_t room = tables->values * tables->pitch;
    pair *folded = work;
    pair *bins = folded + 2 * room;
    pair *sums = bins + 2 * room;
    fold_signal(*tables, in, folded, folded + room);
    const pair first = *(const pair *)in * (real)tables->scale;
    pair total = {0};
    for (size_t side = 0; side < 2; side++) {
        transform_blocks(tables, folded + side * room, bins, true);
        sum_bins(tables, (const pair *)tables->spectra + 2 * side * room, bins, sums);
        for (size_t block = 0; side == 0 && block < tables->blocks; block++) {
            total += bins[block];
            sums[block] += first;
        }
        transform_blocks(tables, sums, folded + side * room, false);
    }
    *(pair *)out = first + total * (real)tables->scale;
    unfold_bins(*tables, folded, folded + room, out);
}

const prime_blocks_table VECTOR_NAME(prime_blocks) = {transform};
#endif
