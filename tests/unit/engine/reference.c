#include "unit/engine/reference.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fft/kind.h"

static const long double PI = 3.14159265358979323846264338327950288L;

enum { LARGEST_DIRECT = 61 };

void *must_allocate(size_t count, size_t bytes_each) {
    void *block = calloc(count > 0 ? count : 1, bytes_each);
    if (block == NULL) {
        perror("calloc");
        abort();
    }
    return block;
}

double random_value(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return ((double)(*state >> 12) + 0.5) * 0x1p-51 - 1;
}

static precise product(precise a, precise b) {
    return (precise){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static precise unit(size_t k, size_t order, int sign) {
    const long double angle = 2 * PI * (long double)k / (long double)order;
    return (precise){cosl(angle), sign * sinl(angle)};
}

static precise *unit_circle(size_t length, int sign) {
    enum { RUN = 64 }; /* one sine and cosine serve this many points */
    precise *circle = must_allocate(length, sizeof *circle);
    for (size_t k = 0; k < length; k++) {
        circle[k] = k < RUN || k % RUN == 0 ? unit(k, length, sign)
                                            : product(circle[k - k % RUN], circle[k % RUN]);
    }
    return circle;
}

/* Bins k and length − k have the same cosines, and opposite sines. */
static void sum_directly(const precise *in, precise *out, size_t out_step, size_t length,
                         const precise *circle, size_t circle_step) {
    out[0] = in[0];
    for (size_t n = 1; n < length; n++) {
        out[0] = (precise){out[0].re + in[n].re, out[0].im + in[n].im};
    }
    for (size_t k = 1; 2 * k <= length; k++) {
        precise even = in[0];
        precise odd = {0, 0};
        for (size_t n = 1, power = k; n < length; n++) {
            const precise root = circle[power * circle_step];
            even = (precise){even.re + in[n].re * root.re, even.im + in[n].im * root.re};
            odd = (precise){odd.re - in[n].im * root.im, odd.im + in[n].re * root.im};
            power += power + k < length ? k : k - length;
        }
        out[(length - k) * out_step] = (precise){even.re - odd.re, even.im - odd.im};
        out[k * out_step] = (precise){even.re + odd.re, even.im + odd.im};
    }
}

void direct_dft(const precise *in, precise *out, size_t length, int sign) {
    precise *circle = unit_circle(length, sign);
    sum_directly(in, out, 1, length, circle, 1);
    free(circle);
}

static size_t least_factor(size_t length) {
    size_t factor = 2;
    while (length % factor != 0 && factor <= LARGEST_DIRECT) {
        factor++;
    }
    return factor;
}

static void cooley_tukey(const precise *in, precise *out, size_t length, size_t step,
                         const precise *circle) {
    if (length == 1) {
        *out = *in;
        return;
    }
    const size_t radix = least_factor(length);
    const size_t rest = length / radix;
    for (size_t j = 0; j < radix; j++) {
        cooley_tukey(in + j * step, out + j * rest, rest, step * radix, circle);
    }
    for (size_t k = 0; k < rest; k++) {
        precise column[LARGEST_DIRECT + 1];
        for (size_t j = 0; j < radix; j++) {
            const precise value = out[k + j * rest];
            column[j] = j * k == 0 ? value : product(value, circle[j * k * step]);
        }
        if (radix == 2) {
            out[k] = (precise){column[0].re + column[1].re, column[0].im + column[1].im};
            out[k + rest] = (precise){column[0].re - column[1].re, column[0].im - column[1].im};
        } else {
            sum_directly(column, out + k, rest, radix, circle, rest * step);
        }
    }
}

/* What the transforms of one length share. A length with a large prime factor has a chirp, and is
 * transformed as a convolution of the padded length. */
typedef struct {
    size_t length, padded;
    precise *circle, *scratch, *chirp, *filter;
} dft_tables;

static bool has_large_factor(size_t length) {
    while (length > 1 && least_factor(length) <= LARGEST_DIRECT) {
        length /= least_factor(length);
    }
    return length > 1;
}

static dft_tables tables_for(size_t length, int sign) {
    const bool convolves = has_large_factor(length);
    size_t padded = convolves ? 1 : length;
    while (convolves && padded < 2 * length) {
        padded *= 2;
    }
    dft_tables tables = {.length = length,
                         .padded = padded,
                         .circle = unit_circle(padded, sign),
                         .scratch =
                             must_allocate(convolves ? 2 * padded : length, sizeof(precise))};
    if (convolves) {
        precise *roots = unit_circle(2 * length, sign);
        tables.chirp = must_allocate(length, sizeof(precise));
        tables.filter = must_allocate(padded, sizeof(precise));
        for (size_t n = 0; n < length; n++) {
            const precise root = tables.chirp[n] = roots[(uint64_t)n * n % (2 * length)];
            tables.scratch[n] = tables.scratch[n > 0 ? padded - n : 0] =
                (precise){root.re / (long double)padded, -root.im / (long double)padded};
        }
        cooley_tukey(tables.scratch, tables.filter, padded, 1, tables.circle);
        free(roots);
    }
    return tables;
}

static void tables_free(const dft_tables *tables) {
    free(tables->circle);
    free(tables->scratch);
    free(tables->chirp);
    free(tables->filter);
}

/* A second transform in the same direction gives the convolution backwards. */
static void bluestein(const dft_tables *tables, precise *data) {
    const size_t padded = tables->padded;
    precise *signal = memset(tables->scratch, 0, padded * sizeof *signal);
    precise *spectrum = signal + padded;
    for (size_t n = 0; n < tables->length; n++) {
        signal[n] = product(data[n], tables->chirp[n]);
    }
    cooley_tukey(signal, spectrum, padded, 1, tables->circle);
    for (size_t k = 0; k < padded; k++) {
        spectrum[k] = product(spectrum[k], tables->filter[k]);
    }
    cooley_tukey(spectrum, signal, padded, 1, tables->circle);
    for (size_t k = 0; k < tables->length; k++) {
        data[k] = product(signal[k > 0 ? padded - k : 0], tables->chirp[k]);
    }
}

static void transform_with(const dft_tables *tables, precise *data) {
    if (tables->chirp != NULL) {
        bluestein(tables, data);
    } else {
        memcpy(tables->scratch, data, tables->length * sizeof *data);
        cooley_tukey(tables->scratch, data, tables->length, 1, tables->circle);
    }
}

void reference_dft(precise *data, size_t length, int sign) {
    const dft_tables tables = tables_for(length, sign);
    transform_with(&tables, data);
    tables_free(&tables);
}

static size_t axis_count(const fftk_spec *spec) {
    return spec->axes != NULL ? spec->axis_count : spec->rank;
}

static size_t listed_axis(const fftk_spec *spec, size_t index) {
    return spec->axes != NULL ? spec->axes[index] : index;
}

/* A tensor as (outer, length, inner) about one axis. */
typedef struct {
    size_t outer, length, inner;
} view;

static view about(const fftk_spec *spec, size_t axis) {
    view seen = {1, spec->shape[axis], 1};
    for (size_t other = 0; other < spec->rank; other++) {
        seen.outer *= other < axis ? spec->shape[other] : 1;
        seen.inner *= other > axis ? spec->shape[other] : 1;
    }
    return seen;
}

static size_t side_reals(const fftk_spec *spec, fftk_kind kind_that_halves) {
    const view last = about(spec, listed_axis(spec, axis_count(spec) - 1));
    const size_t along = spec->kind == FFTK_C2C           ? 2 * last.length
                         : spec->kind == kind_that_halves ? 2 * (last.length / 2 + 1)
                                                          : last.length;
    return last.outer * along * last.inner;
}

size_t input_reals(const fftk_spec *spec) {
    return side_reals(spec, FFTK_C2R);
}

size_t output_reals(const fftk_spec *spec) {
    return side_reals(spec, FFTK_R2C);
}

static void transform_axis(precise *data, view seen, int sign, bool from_half) {
    const dft_tables tables = tables_for(seen.length, sign);
    precise *signal = must_allocate(seen.length, sizeof *signal);
    for (size_t s = 0; s < seen.outer * seen.inner; s++) {
        precise *first = data + s / seen.inner * seen.length * seen.inner + s % seen.inner;
        for (size_t n = 0; n < seen.length; n++) {
            const bool mirrored = from_half && 2 * n > seen.length;
            signal[n] = first[(mirrored ? seen.length - n : n) * seen.inner];
            signal[n].im = mirrored ? -signal[n].im : signal[n].im;
        }
        transform_with(&tables, signal);
        for (size_t n = 0; n < seen.length; n++) {
            first[n * seen.inner] = signal[n];
        }
    }
    free(signal);
    tables_free(&tables);
}

/* Where value `index` of one side stands in the whole complex tensor. */
static size_t whole_index(view last, size_t index, bool halved) {
    const size_t kept = (halved ? last.length / 2 + 1 : last.length) * last.inner;
    return index / kept * last.length * last.inner + index % kept;
}

/* Term n of result k is 2·weight(n)·x[n] times the cosine or sine of 2π·(2n + a)·(2k + b) /
 * (4·period). A value on an axis of symmetry, where 2n + a is 0 or the period, has half the weight.
 */
typedef struct {
    size_t a, b, period;
    bool is_sine, is_orthonormal;
} cosine_sum;

static cosine_sum cosine_sum_for(const fftk_spec *spec, size_t length) {
    static const size_t offsets[][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1},
                                        {2, 2}, {1, 2}, {2, 1}, {1, 1}};
    const size_t *own = offsets[spec->kind - FFTK_DCT1];
    const bool inverse = spec->direction == FFTK_INVERSE;
    return (cosine_sum){own[inverse], own[!inverse],
                        2 * (length - 1) + (own[0] == 1 || own[1] == 1 ? 2 : 2 * own[0]),
                        spec->kind >= FFTK_DST1, spec->norm == FFTK_NORM_ORTHO};
}

static bool is_on_axis(const cosine_sum *sum, size_t twice) {
    return twice == 0 || twice == sum->period;
}

/* Short signals by the definition, and long ones as part of a Fourier transform of that sum. */
static void sum_cosines(const cosine_sum *sum, long double *x, size_t length, size_t step,
                        const precise *circle, const dft_tables *tables) {
    const size_t order = 4 * sum->period;
    const long double end_weight = sum->is_orthonormal ? sqrtl(2) : 1;
    precise *terms = must_allocate(sum->period, sizeof *terms);
    for (size_t n = 0; n < length; n++) {
        const long double weight = is_on_axis(sum, 2 * n + sum->a) ? end_weight : 2;
        terms[n] = product((precise){weight * x[n * step], 0}, circle[2 * n * sum->b % order]);
    }
    precise *sums = must_allocate(sum->period, sizeof *sums);
    if (length <= LARGEST_DIRECT) {
        sum_directly(terms, sums, 1, sum->period, circle, 4);
    } else {
        transform_with(tables, memcpy(sums, terms, sum->period * sizeof *sums));
    }
    for (size_t k = 0; k < length; k++) {
        const precise value = product(sums[k], circle[sum->a * (2 * k + sum->b) % order]);
        x[k * step] = (sum->is_sine ? value.im : value.re) /
                      (is_on_axis(sum, 2 * k + sum->b) ? end_weight : 1);
    }
    free(terms);
    free(sums);
}

static long double divisor_for(const fftk_spec *spec, long double points) {
    const fftk_norm scaled =
        spec->direction == FFTK_FORWARD ? FFTK_NORM_FORWARD : FFTK_NORM_BACKWARD;
    return spec->norm == FFTK_NORM_ORTHO ? sqrtl(points) : spec->norm == scaled ? points : 1;
}

static long double *reference_cosines(const fftk_spec *spec, const double *in) {
    const size_t reals = input_reals(spec);
    long double *out = must_allocate(reals, sizeof *out);
    long double points = 1;
    for (size_t i = 0; i < axis_count(spec); i++) {
        points *= (long double)cosine_sum_for(spec, spec->shape[listed_axis(spec, i)]).period;
    }
    const long double divisor = divisor_for(spec, points);
    for (size_t i = 0; i < reals; i++) {
        out[i] = in[i] / divisor;
    }
    for (size_t i = 0; i < axis_count(spec); i++) {
        const view seen = about(spec, listed_axis(spec, i));
        const cosine_sum sum = cosine_sum_for(spec, seen.length);
        precise *circle = unit_circle(4 * sum.period, 1);
        const dft_tables tables = tables_for(sum.period, 1);
        for (size_t s = 0; s < seen.outer * seen.inner; s++) {
            sum_cosines(&sum, out + s / seen.inner * seen.length * seen.inner + s % seen.inner,
                        seen.length, seen.inner, circle, &tables);
        }
        free(circle);
        tables_free(&tables);
    }
    return out;
}

long double *reference_transform(const fftk_spec *spec, const double *in) {
    if (kind_is_real_to_real(spec->kind)) {
        return reference_cosines(spec, in);
    }
    const size_t count = axis_count(spec);
    const view last = about(spec, listed_axis(spec, count - 1));
    precise *data = must_allocate(last.outer * last.length * last.inner, sizeof *data);
    const size_t in_parts = spec->kind == FFTK_R2C ? 1 : 2;
    for (size_t i = 0, end = input_reals(spec) / in_parts; i < end; i++) {
        data[whole_index(last, i, spec->kind == FFTK_C2R)] =
            (precise){in[i * in_parts], in_parts == 2 ? in[2 * i + 1] : 0};
    }
    const bool forward = spec->direction == FFTK_FORWARD;
    long double points = 1;
    for (size_t i = 0; i < count; i++) {
        const view seen = about(spec, listed_axis(spec, i));
        transform_axis(data, seen, forward ? -1 : 1, spec->kind == FFTK_C2R && i + 1 == count);
        points *= (long double)seen.length;
    }
    const long double divisor = divisor_for(spec, points);
    const size_t out_parts = spec->kind == FFTK_C2R ? 1 : 2;
    const size_t reals = output_reals(spec);
    long double *out = must_allocate(reals, sizeof *out);
    for (size_t i = 0; i < reals; i++) {
        const precise value = data[whole_index(last, i / out_parts, spec->kind == FFTK_R2C)];
        out[i] = (i % out_parts == 0 ? value.re : value.im) / divisor;
    }
    free(data);
    return out;
}

double error_in_epsilons(const void *got, fftk_precision precision, const long double *expected,
                         size_t count) {
    const bool single = precision == FFTK_SINGLE;
    double wrong = 0;
    double all = DBL_MIN;
    for (size_t i = 0; i < count; i++) {
        const double value = single ? ((const float *)got)[i] : ((const double *)got)[i];
        const double difference = (double)(value - expected[i]);
        wrong += difference * difference;
        all += (double)expected[i] * (double)expected[i];
    }
    return sqrt(wrong / all) / (single ? FLT_EPSILON : DBL_EPSILON);
}
