/* Between the transform of two real phases taken as one complex signal, and those of each. */
#include "fft/real_decimated.h"

#include "fft/kernels/each_vector.h"
#include "fft/kernels/paired.h"
#include "fft/kernels/split.h"

/* The numbers may be in any order in the lanes, as long as it is always the same. */
KERNEL cvec load(const real *from) {
    return split_parts(vec_load(from), vec_load(from + LANES));
}

KERNEL void store(real *to, cvec value) {
    const cvec joined = join_parts(value);
    vec_store(to, joined.re);
    vec_store(to + LANES, joined.im);
}

/* The twins of a vector of bins are the conjugates of those from here on, in reverse order. */
KERNEL cvec load_twins(const real *from) {
#if LANES == 1
    return cvec_conjugate(load(from));
#else
    return cvec_conjugate(
        split_parts(paired_reversed(vec_load(from + LANES)), paired_reversed(vec_load(from))));
#endif
}

KERNEL void store_twins(real *to, cvec value) {
#if LANES == 1
    store(to, cvec_conjugate(value));
#else
    const cvec joined = join_parts(cvec_conjugate(value));
    vec_store(to, paired_reversed(joined.im));
    vec_store(to + LANES, paired_reversed(joined.re));
#endif
}

KERNEL cvec twiddled(const phase_block *block, cvec value, size_t phase, size_t column) {
    const cvec fine = load((const real *)block->fine + 2 * (phase * block->pitch + column));
    return cvec_mul(value, cvec_nudged(cvec_splat((const real *)block->coarse + 2 * phase), fine));
}

static void separate(const phase_block *given, const void *pairs, void *phases) {
    const phase_block block = *given;
    for (size_t pair = 0; pair < block.pairs; pair++) {
        const real *row = (const real *)pairs + 2 * pair * block.length;
        real *to = (real *)phases + 4 * pair * block.pitch;
        FOR_EACH_VECTOR(column, block.first, block.end) {
            const size_t k = block.start + column;
            const cvec bins = load(row + 2 * k);
            const cvec twins = load_twins(row + 2 * (block.length - k - (LANES - 1)));
            store(to + 2 * column, twiddled(&block, cvec_add(bins, twins), 2 * pair, column));
            store(to + 2 * (block.pitch + column),
                  twiddled(&block, cvec_turned(cvec_sub(bins, twins)), 2 * pair + 1, column));
        }
    }
}

static void combine(const phase_block *given, const void *phases, void *pairs) {
    const phase_block block = *given;
    for (size_t pair = 0; pair < block.pairs; pair++) {
        const real *from = (const real *)phases + 4 * pair * block.pitch;
        real *row = (real *)pairs + 2 * pair * block.length;
        FOR_EACH_VECTOR(column, block.first, block.end) {
            const size_t k = block.start + column;
            const cvec even = twiddled(&block, load(from + 2 * column), 2 * pair, column);
            const cvec odd = cvec_turned(
                twiddled(&block, load(from + 2 * (block.pitch + column)), 2 * pair + 1, column));
            store(row + 2 * k, cvec_sub(even, odd));
            store_twins(row + 2 * (block.length - k - (LANES - 1)), cvec_add(even, odd));
        }
    }
}

static void mirror(const void *from, void *to, size_t count) {
    FOR_EACH_VECTOR(n, 0, count) {
        store_twins((real *)to + 2 * (count - n - LANES), load((const real *)from + 2 * n));
    }
}

const real_decimated_table VECTOR_NAME(real_decimated) = {separate, combine, mirror};
