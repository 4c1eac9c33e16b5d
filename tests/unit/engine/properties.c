/* What must hold of any Fourier transform, on seeded random signals. */
#include <math.h>
#include <stdlib.h>

#include "unit/engine/trial.h"
#include "unit/unit.h"

enum { SEEDS = 12, LONGEST = 20000 };
static const double CLOSE = 4e-15;

static size_t seeded_length(int number) {
    uint64_t seed = 977 * (uint64_t)(number + 1);
    (void)random_value(&seed);
    return 2 + (size_t)pow(LONGEST, fabs(random_value(&seed)));
}

static double *transform(fftk_kind kind, fftk_direction direction, size_t length,
                         const double *in) {
    const fftk_spec spec = {kind, FFTK_DOUBLE, direction, FFTK_NORM_ORTHO, 1, .shape = &length};
    return guarded_run(&spec, in, (placement){0});
}

static double distance(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sqrt(sum / (double)count);
}

START_TEST(linearity) {
    const size_t length = seeded_length(_i);
    double *a = random_signal(2 * length, 1);
    double *b = random_signal(2 * length, 2);
    double *of_a = transform(FFTK_C2C, FFTK_FORWARD, length, a);
    double *of_b = transform(FFTK_C2C, FFTK_FORWARD, length, b);
    for (size_t i = 0; i < 2 * length; i++) {
        a[i] = 0.75 * a[i] - b[i];
        of_a[i] = 0.75 * of_a[i] - of_b[i];
    }
    double *of_sum = transform(FFTK_C2C, FFTK_FORWARD, length, a);
    ck_assert_double_lt(distance(of_sum, of_a, 2 * length), CLOSE);
    free(a), free(b), free(of_a), free(of_b), free(of_sum);
}
END_TEST

START_TEST(parseval) {
    const size_t length = seeded_length(_i + SEEDS);
    double *signal = random_signal(2 * length, 3);
    double *bins = transform(FFTK_C2C, (fftk_direction)(_i % 2), length, signal);
    long double before = 0;
    long double after = 0;
    for (size_t i = 0; i < 2 * length; i++) {
        before += signal[i] * signal[i];
        after += bins[i] * bins[i];
    }
    ck_assert_double_lt((double)fabsl(after / before - 1), CLOSE);
    free(signal), free(bins);
}
END_TEST

START_TEST(a_shift_turns_the_phases) {
    const size_t length = seeded_length(_i + 2 * SEEDS);
    const size_t shift = 1 + length / 3;
    double *signal = random_signal(length, 4);
    double *delayed = must_allocate(length, sizeof *delayed);
    for (size_t n = 0; n < length; n++) {
        delayed[(n + shift) % length] = signal[n];
    }
    double *bins = transform(FFTK_R2C, FFTK_FORWARD, length, signal);
    double *turned = transform(FFTK_R2C, FFTK_FORWARD, length, delayed);
    for (size_t k = 0; k < length && 2 * k <= length; k++) {
        const double angle = -2 * M_PI * (double)(k * shift % length) / (double)length;
        const double re = bins[2 * k] * cos(angle) - bins[2 * k + 1] * sin(angle);
        bins[2 * k + 1] = bins[2 * k] * sin(angle) + bins[2 * k + 1] * cos(angle);
        bins[2 * k] = re;
    }
    ck_assert_double_lt(distance(bins, turned, 2 * (length / 2 + 1)), CLOSE);
    free(signal), free(delayed), free(bins), free(turned);
}
END_TEST

START_TEST(round_trip) {
    const size_t length = seeded_length(_i + 3 * SEEDS);
    const bool is_real = _i % 2 == 0;
    double *signal = random_signal(2 * length, 5);
    double *bins = transform(is_real ? FFTK_R2C : FFTK_C2C, FFTK_FORWARD, length, signal);
    double *back = transform(is_real ? FFTK_C2R : FFTK_C2C, FFTK_INVERSE, length, bins);
    ck_assert_double_lt(distance(back, signal, is_real ? length : 2 * length), CLOSE);
    free(signal), free(bins), free(back);
}
END_TEST

START_TEST(a_nan_stays_in_its_signal) {
    static const size_t shapes[][2] = {{21, 6}, {21, 15}, {21, 64}, {3, 211}, {40, 21}, {500, 2}};
    const size_t *shape = shapes[_i / 6];
    const size_t axis = (size_t)_i % 2;
    const fftk_spec spec = {(fftk_kind)(_i / 2 % 3), FFTK_DOUBLE,     .rank = 2,
                            .shape = shape,          .axis_count = 1, .axes = &axis};
    double *in = random_signal(input_reals(&spec), 6);
    in[0] = NAN;
    double *out = guarded_run(&spec, in, (placement){0});
    const size_t parts = spec.kind == FFTK_C2R ? 1 : 2;
    const size_t values = output_reals(&spec) / parts;
    for (size_t i = 0; i < values; i++) {
        const bool is_first = axis == 0 ? i % shape[1] == 0 : i < values / shape[0];
        if (is_first != (isnan(out[i * parts]) || isnan(out[i * parts + parts - 1]))) {
            ck_abort_msg("value %zu is %g", i, out[i * parts]);
        }
    }
    free(in), free(out);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, linearity, 0, SEEDS);
    tcase_add_loop_test(cases, parseval, 0, SEEDS);
    tcase_add_loop_test(cases, a_shift_turns_the_phases, 0, SEEDS);
    tcase_add_loop_test(cases, round_trip, 0, SEEDS);
    tcase_add_loop_test(cases, a_nan_stays_in_its_signal, 0, 36);
}
