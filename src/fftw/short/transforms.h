/* The short transforms, as what each does before and after the sums. It is a template: the
 * including file defines `duo` and its arithmetic, and makes a short_table of SHORT_KERNELS. */
#ifndef FFTW_SHORT_TRANSFORMS_H
#define FFTW_SHORT_TRANSFORMS_H

#include "fftw/short/sums.h"

/* Two places that move through an array from its ends, or through two arrays side by side. */
typedef struct {
    real *first, *second;
    ptrdiff_t first_step, second_step;
    bool is_long;
} cursor;

KERNEL cursor from_both_ends(real *values, ptrdiff_t step, const int n) {
    return (cursor){values, values + n * step, step, -step, n > 4};
}

KERNEL cursor side_by_side(real *first, real *second, ptrdiff_t step, const int n) {
    return (cursor){first, second, step, step, n > 4};
}

/* The compiler must not see through a long walk, or it keeps the multiples of the steps on the
 * stack. */
KERNEL void advance(cursor *at) {
    at->first += at->first_step;
    at->second += at->second_step;
    if (at->is_long) {
        __asm__("" : "+r"(at->first), "+r"(at->second));
    }
}

/* Terms 0 and n/2 are `lone`: they have no twin. */
KERNEL duo fetch_one(cursor *at, const short_kind kind, const bool is_lone) {
    if (is_lone) {
        return duo_load_first(at->first);
    }
    if (kind == SHORT_FROM_BINS) {
        const duo bin = duo_load(at->first, at->second);
        return duo_add(bin, bin);
    }
    return duo_load_folded(at->first, at->second);
}

KERNEL void fetch(cursor *in, duo (*terms)[MOST_TERMS], const short_kind kind, const int j,
                  const bool is_lone) {
    terms[0][j] = fetch_one(&in[0], kind, is_lone);
    advance(&in[0]);
    if (kind == SHORT_COMPLEX) {
        terms[1][j] = fetch_one(&in[1], kind, is_lone);
        advance(&in[1]);
    }
}

KERNEL void deliver(cursor *out, duo (*sums)[MOST_TERMS], const short_kind kind, const int k,
                    const bool is_lone, bool is_split) {
    const duo sum = sums[0][k];
    if (is_lone) {
        duo_store_first(out[0].first, sum);
        if (kind == SHORT_COMPLEX) {
            duo_store_first(out[1].first, sums[1][k]);
        } else if (kind == SHORT_TO_BINS && is_split) {
            duo_store_first(out[0].second, (duo){0});
        }
    } else if (kind == SHORT_TO_BINS) {
        duo_store(out[0].first, out[0].second, sum);
    } else if (kind == SHORT_COMPLEX) {
        const duo other = duo_swapped(sums[1][k]);
        duo_store(out[0].first, out[1].first, duo_sub(sum, duo_conjugate(other)));
        duo_store(out[0].second, out[1].second, duo_add(other, duo_conjugate(sum)));
    } else {
        duo_store(kind == SHORT_HARTLEY ? out[0].second : out[0].first,
                  kind == SHORT_HARTLEY ? out[0].first : out[0].second,
                  duo_add(duo_swapped(sum), duo_conjugate(sum)));
    }
    advance(&out[0]);
    if (kind == SHORT_COMPLEX) {
        advance(&out[1]);
    }
}

/* The longer lengths, but for the common ones, share their sums among the kinds, and all else with
 * each other. That costs a fifth more time, and saves most of the code. */
/* clang-format off */
#define INLINED_LENGTHS(X) \
    X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) \
    X(20) X(24) X(25) X(27) X(32)
#define LONGER_LENGTHS(X) \
    X(17) X(18) X(19) X(21) X(22) X(23) X(26) X(28) X(29) X(30) X(31)
/* clang-format on */

#define DEFINE_SUMS(n)                                                                             \
    static void sums_##n(const duo *restrict terms, duo *restrict sums, const real *roots) {       \
        duo z[MOST_TERMS];                                                                         \
        UNROLLED                                                                                   \
        for (int j = 0; j <= (n) / 2; j++) {                                                       \
            z[j] = duo_get(&terms[j]);                                                             \
        }                                                                                          \
        add_up(z, sums, roots, n);                                                                 \
    }
LONGER_LENGTHS(DEFINE_SUMS)

#define SUMS_ROW(n) [n] = sums_##n,
static void (*const longer_sums[])(const duo *, duo *, const real *) = {LONGER_LENGTHS(SUMS_ROW)};

/* `fixed` is the length, or 0 for any of the longer ones. */
KERNEL void sum_terms(duo *terms, duo *sums, const short_layout *layout, const int fixed) {
    if (fixed > 0) {
        add_up(terms, sums, layout->roots, fixed);
    } else {
        longer_sums[layout->length](terms, sums, layout->roots);
    }
}

KERNEL void to_next_round(cursor *in, cursor *out, const short_layout *layout) {
    in->first += layout->in_next;
    in->second += layout->in_next;
    out->first += layout->out_next;
    out->second += layout->out_next;
}

#define FOR_EACH_TERM(action)                                                                      \
    action(0, true);                                                                               \
    if (is_inlined) {                                                                              \
        UNROLLED                                                                                   \
        for (int j = 1; j < (fixed + 1) / 2; j++) {                                                \
            action(j, false);                                                                      \
        }                                                                                          \
    } else {                                                                                       \
        for (int j = 1; j < (n + 1) / 2; j++) {                                                    \
            action(j, false);                                                                      \
        }                                                                                          \
    }                                                                                              \
    if (n % 2 == 0) {                                                                              \
        action(n / 2, true);                                                                       \
    }
#define FETCH(j, is_lone) fetch(from, terms, kind, j, is_lone)
#define DELIVER(k, is_lone) deliver(to, sums, kind, k, is_lone, layout->is_split)

KERNEL void run(const short_layout *layout, real *in, real *out, real *in_imaginary,
                real *out_imaginary, size_t rounds, const short_kind kind, const int fixed) {
    const bool is_inlined = fixed > 0;
    const int n = is_inlined ? fixed : (int)layout->length;
    cursor ins[2] = {from_both_ends(in, layout->in_step, n)};
    cursor outs[2] = {from_both_ends(out, layout->out_step, n)};
    if (kind == SHORT_COMPLEX) {
        ins[1] = from_both_ends(in_imaginary, layout->in_step, n);
        outs[1] = from_both_ends(out_imaginary, layout->out_step, n);
    } else if (kind == SHORT_FROM_BINS && layout->is_split) {
        ins[0] = side_by_side(in, in_imaginary, layout->in_step, n);
    } else if (kind == SHORT_TO_BINS && layout->is_split) {
        outs[0] = side_by_side(out, out_imaginary, layout->out_step, n);
    }
    do {
        cursor from[2] = {ins[0], ins[1]};
        cursor to[2] = {outs[0], outs[1]};
        duo terms[2][MOST_TERMS], sums[2][MOST_TERMS];
        FOR_EACH_TERM(FETCH)
        sum_terms(terms[0], sums[0], layout, fixed);
        to_next_round(&ins[0], &outs[0], layout);
        if (kind == SHORT_COMPLEX) {
            sum_terms(terms[1], sums[1], layout, fixed);
            to_next_round(&ins[1], &outs[1], layout);
        }
        FOR_EACH_TERM(DELIVER)
    } while (--rounds > 0);
}

#define DEFINE_KERNEL(kind, n)                                                                     \
    static void kind##_##n(const short_layout *layout, const void *in, void *out,                  \
                           const void *in_imaginary, void *out_imaginary, size_t rounds) {         \
        run(layout, (real *)in, out, (real *)in_imaginary, out_imaginary, rounds, kind, n);        \
    }
#define DEFINE_KINDS(n)                                                                            \
    DEFINE_KERNEL(SHORT_TO_BINS, n)                                                                \
    DEFINE_KERNEL(SHORT_FROM_BINS, n)                                                              \
    DEFINE_KERNEL(SHORT_HARTLEY, n) DEFINE_KERNEL(SHORT_COMPLEX, n)
INLINED_LENGTHS(DEFINE_KINDS)
DEFINE_KINDS(0)

#define KINDS_OF(n)                                                                                \
    { SHORT_TO_BINS_##n, SHORT_FROM_BINS_##n, SHORT_HARTLEY_##n, SHORT_COMPLEX_##n }
#define INLINED_ROW(n) [n] = KINDS_OF(n),
#define LONGER_ROW(n) [n] = KINDS_OF(0),
#define SHORT_KERNELS                                                                              \
    { INLINED_LENGTHS(INLINED_ROW) LONGER_LENGTHS(LONGER_ROW) }

#endif
