/* The pass of a single real transform that is next to its bins: a transposition, and butterflies
 * across the phases. Half of their results lie past the middle of the spectrum, and so stand for
 * the conjugates of bins that fall from the middle. */
#include "fft/real_passes.h"
#include "fft/vector.h"

#if LANES == 1
const real_cross_table VECTOR_NAME(real_crosses) = {0};
#else
#include "fft/kernels/paired.h"
#include "fft/kernels/prefetch.h"
#include "fft/kernels/split.h"

typedef vec number;
#define NUMBER(operation) paired_##operation

typedef struct {
    bool is_to_real;
    int radix;
    vec *phases;
    const real *rising_in, *falling_in;
    real *rising_out, *falling_out;
    ptrdiff_t step;
    bool has_ends;
} ends;

#define WITHOUT_SECOND(i) ((i) == 1 ? LANES : (i))

/* The way to samples is the same forward transform of the conjugate bins. The imaginary parts of
 * both ends are ignored: no real signal has any. */
KERNEL vec fetch(const ends *at, const int j) {
    if (!at->is_to_real) {
        return at->phases[j];
    }
    const vec bins =
        2 * j < at->radix
            ? paired_conjugate(vec_load(at->rising_in + j * at->step))
            : paired_reversed(vec_load(at->falling_in + (at->radix - 1 - j) * at->step));
    return 2 * j % at->radix == 0 && __builtin_expect(at->has_ends, 0)
               ? SHUFFLE(bins, (vec){0}, WITHOUT_SECOND)
               : bins;
}

KERNEL void deliver(const ends *at, const int k, vec value) {
    if (at->is_to_real) {
        at->phases[k] = value;
    } else if (2 * k < at->radix) {
        vec_store(at->rising_out + k * at->step, value);
    } else {
        vec_store(at->falling_out + (at->radix - 1 - k) * at->step,
                  paired_conjugate(paired_reversed(value)));
    }
}

#include "fft/kernels/butterfly.h"

/* The last vector of phases may overlap the one before it. */
KERNEL int first_phase(const int radix, const int group) {
    return (group + 1) * LANES <= radix ? group * LANES : radix - LANES;
}

KERNEL int groups_of(const int radix) {
    return (radix + LANES - 1) / LANES;
}

/* A product with the matrix of the middle bin, which has a row of vectors for each value. */
KERNEL void times_middle(const vec *matrix, const real *const *values, vec *results,
                         const int radix) {
    const int groups = groups_of(radix);
    UNROLLED
    for (int group = 0; group < groups; group++) {
        vec sums[2];
        UNROLLED
        for (int j = 0; j < radix; j++) {
            const vec term = matrix[j * groups + group] * *values[j];
            sums[j % 2] = j < 2 ? term : sums[j % 2] + term;
        }
        results[group] = sums[0] + sums[1];
    }
}

KERNEL void middle_from_real(const real_crossing *with, const char *data, real *out,
                             const int radix) {
    const real *values[MAX_FIXED_RADIX];
    UNROLLED
    for (int j = 0; j < radix; j++) {
        const char *element =
            data + with->places[with->bins].re + (size_t)(j / LANES) * with->pitch;
        values[j] = (const real *)element + (j - first_phase(radix, j / LANES));
    }
    vec bins[MAX_FIXED_RADIX / LANES];
    times_middle(with->middle, values, bins, radix);
    UNROLLED
    for (int j = 0; j < radix; j += 2) {
        __builtin_memcpy(out + (size_t)(j + 1) * with->length,
                         (const real *)&bins[j / LANES] + (j - first_phase(radix, j / LANES)),
                         2 * sizeof(real));
    }
}

KERNEL void middle_to_real(const real_crossing *with, const real *in, char *data, const int radix) {
    const real *values[MAX_FIXED_RADIX];
    UNROLLED
    for (int j = 0; j < radix; j++) {
        values[j] = in + (size_t)(j | 1) * with->length + j % 2;
    }
    vec phases[MAX_FIXED_RADIX / LANES];
    times_middle(with->middle, values, phases, radix);
    UNROLLED
    for (int group = 0; group < groups_of(radix); group++) {
        cvec_put((cvec *)(data + with->places[with->bins].re + (size_t)group * with->pitch),
                 (cvec){.re = phases[group]});
    }
}

KERNEL void from_real(const real_crossing with, const char *data, real *out, const real *next,
                      const int a, const int b) {
    const int radix = a * b;
    const size_t groups = (size_t)groups_of(radix);
    if (radix % 2 == 0 && with.middle != NULL) {
        middle_from_real(&with, data, out, radix);
    }
    for (size_t first = 0; first < with.bins; first += HALF) {
        const size_t k = paired_piece(first, with.bins);
        if (next != NULL) {
            prefetch_vectors(next + 2 * k * (size_t)radix, (size_t)radix);
        }
        const cvec *twiddles = (const cvec *)with.twiddles + k * groups;
        vec phases[MAX_FIXED_RADIX];
        UNROLLED
        for (size_t group = 0; group < groups; group++) {
            vec *parts = phases + first_phase(radix, (int)group);
            const char *array = data + group * with.pitch;
            UNROLLED
            for (size_t i = 0; i < HALF; i++) {
                const cvec bin = {*(const vec *)(array + with.places[k + i].re),
                                  *(const vec *)(array + with.places[k + i].im)};
                const cvec turned = cvec_mul(bin, cvec_get(twiddles + i * groups + group));
                parts[2 * i] = turned.re;
                parts[2 * i + 1] = turned.im;
            }
            transpose(parts);
        }
        ends at = {false,
                   radix,
                   phases,
                   .rising_out = out + 2 * k,
                   .falling_out = out + 2 * (with.length - k - (HALF - 1)),
                   .step = afresh(2 * (ptrdiff_t)with.length)};
        butterfly(&at, a, b);
    }
    out[1] = 0;
    if (radix % 2 == 0) {
        out[(size_t)radix * with.length + 1] = 0;
    }
}

KERNEL void to_real(const real_crossing with, const real *in, char *data, const real *next,
                    const int a, const int b) {
    const int radix = a * b;
    const size_t groups = (size_t)groups_of(radix);
    for (size_t i = 0; i < with.blank_count; i++) {
        cvec_put((cvec *)(data + with.blanks[i]), (cvec){0});
    }
    if (radix % 2 == 0 && with.middle != NULL) {
        middle_to_real(&with, in, data, radix);
    }
    for (size_t first = 0; first < with.bins; first += HALF) {
        const size_t k = paired_piece(first, with.bins);
        if (next != NULL) {
            prefetch_vectors(next + 2 * k * (size_t)radix, (size_t)radix);
        }
        vec phases[MAX_FIXED_RADIX];
        ends at = {true,
                   radix,
                   phases,
                   in + 2 * k,
                   in + 2 * (with.length - k - (HALF - 1)),
                   .step = afresh(2 * (ptrdiff_t)with.length),
                   .has_ends = k == 0};
        butterfly(&at, a, b);
        const cvec *twiddles = (const cvec *)with.twiddles + k * groups;
        UNROLLED
        for (size_t group = 0; group < groups; group++) {
            vec parts[LANES];
            UNROLLED
            for (int lane = 0; lane < LANES; lane++) {
                parts[lane] = phases[first_phase(radix, (int)group) + lane];
            }
            transpose(parts);
            char *array = data + group * with.pitch;
            UNROLLED
            for (size_t i = 0; i < HALF; i++) {
                const cvec bin = cvec_mul((cvec){parts[2 * i], parts[2 * i + 1]},
                                          cvec_get(twiddles + i * groups + group));
                *(vec *)(array + with.places[k + i].re) = bin.re;
                *(vec *)(array + with.places[k + i].im) = bin.im;
            }
        }
    }
}

#define RADICES(X) X(4, 1) X(7, 1) X(8, 1) X(3, 4) X(7, 2) X(5, 3) X(4, 4) X(8, 4)
#define SUITS(a, b) ((a) * (b) >= LANES && ((a) * (b) <= 16 || LANES == 16))
#define DEFINE_ONE(name, a, b)                                                                     \
    static void name##_##a##x##b(const real_crossing *crossing, const void *from, void *to,        \
                                 const void *next) {                                               \
        if (SUITS(a, b)) {                                                                         \
            name(*crossing, from, to, next, a, b);                                                 \
        }                                                                                          \
    }
#define DEFINE(a, b) DEFINE_ONE(from_real, a, b) DEFINE_ONE(to_real, a, b)
RADICES(DEFINE)

#define ROW(a, b) [(a) * (b)] = {SUITS(a, b) ? from_real_##a##x##b : NULL, to_real_##a##x##b},
const real_cross_table VECTOR_NAME(real_crosses) = {{RADICES(ROW)}};
#endif
