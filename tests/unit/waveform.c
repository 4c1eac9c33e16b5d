/* The signals that generate makes. */
#include "signal/waveform.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "signal/pinking.h"
#include "unit.h"

static waveform *prepared(wave_spec spec) {
    waveform *wave = malloc(sizeof *wave);
    ck_assert_ptr_nonnull(wave);
    waveform_prepare(wave, &spec);
    return wave;
}

static double complex sample_at(const waveform *wave, size_t n) {
    double parts[2];
    waveform_fill(wave, 0, n, 1, parts);
    return parts[0] + I * parts[1];
}

START_TEST(a_tone_keeps_its_phase_for_a_day) {
    enum { RATE = 44100, HERTZ = 19997 };
    waveform *wave = prepared((wave_spec){
        .kind = WAVE_SINE, .is_complex = true, .amplitude = 2, .rate = RATE, .frequency = HERTZ});
    for (uint64_t n = 0; n < (uint64_t)RATE * 86400; n += n / 3 + 1) {
        const double complex want = 2 * cexp(2 * M_PI * I * (double)(n * HERTZ % RATE) / RATE);
        ck_assert_double_lt(cabs(sample_at(wave, (size_t)n) - want), 1e-14);
    }
    free(wave);
}
END_TEST

START_TEST(a_sweep_takes_as_long_over_each_octave) {
    enum { RATE = 8000, LENGTH = 50000, OCTAVES = 5 };
    const double ends[] = {100, 100 << OCTAVES};
    waveform *wave = prepared((wave_spec){.kind = WAVE_SWEEP,
                                          .is_complex = true,
                                          .amplitude = 1,
                                          .rate = RATE,
                                          .frequency = ends[_i],
                                          .end_frequency = ends[1 - _i],
                                          .length = LENGTH});
    ck_assert(sample_at(wave, 0) == 1);
    for (size_t n = 0; n < LENGTH; n += 997) {
        const double hertz = carg(sample_at(wave, n + 1) / sample_at(wave, n)) * RATE / (2 * M_PI);
        const double octaves = OCTAVES * ((double)n + 0.5) / LENGTH;
        ck_assert_double_eq_tol(fabs(log2(hertz / ends[_i])), octaves, 1e-8);
    }
    free(wave);
}
END_TEST

/* Bins of half a deviation, out into the tail that has a method of its own. */
START_TEST(noise_is_gaussian_and_white) {
    enum { RUNS = 8192, HALF_BINS = 10 };
    waveform *wave = prepared((wave_spec){.kind = WAVE_NOISE, .amplitude = 2, .seed = 3});
    double counts[2 * HALF_BINS] = {0};
    double neighbours = 0;
    double run[WAVE_RUN];
    for (size_t i = 0; i < RUNS; i++) {
        waveform_fill(wave, 0, i * WAVE_RUN, WAVE_RUN, run);
        for (size_t n = 0; n < WAVE_RUN; n++) {
            counts[(size_t)fmin(fmax(run[n] + HALF_BINS, 0), 2 * HALF_BINS - 1)]++;
            neighbours += run[n] * run[(n + 1) % WAVE_RUN] / 4;
        }
    }
    for (int bin = 0; bin < 2 * HALF_BINS; bin++) {
        const double below = bin == 0 ? -1 : erf((bin - HALF_BINS) / sqrt(8));
        const double above = bin + 1 == 2 * HALF_BINS ? 1 : erf((bin + 1 - HALF_BINS) / sqrt(8));
        const double expected = (above - below) / 2 * RUNS * WAVE_RUN;
        ck_assert_double_eq_tol(counts[bin], expected, 4 * sqrt(expected));
    }
    ck_assert_double_lt(fabs(neighbours), 4 * sqrt(RUNS * WAVE_RUN));
    free(wave);
}
END_TEST

static double power_at(const double *taps, size_t count, double frequency) {
    double complex sum = 0;
    for (size_t n = 0; n < count; n++) {
        sum += taps[n] * cexp(-2 * M_PI * I * frequency * (double)n);
    }
    return creal(sum * conj(sum));
}

START_TEST(pink_power_falls_as_one_over_f) {
    enum { TAPS = 1024 };
    double taps[TAPS];
    report problems = {0};
    ck_assert(pinking_design(TAPS, &(resources){.threads = 1, .report = &problems}, taps));
    const double level = 0.25 * power_at(taps, TAPS, 0.25);
    for (int step = 0; step <= 20; step++) {
        const double frequency = 0.5 * pow(4.0 / TAPS / 0.5, step / 20.0);
        const double ratio = frequency * power_at(taps, TAPS, frequency) / level;
        ck_assert_double_eq_tol(10 * log10(ratio), 0, 0.2);
    }
    double energy = 0;
    for (size_t n = 0; n < TAPS; n++) {
        energy += taps[n] * taps[n];
    }
    ck_assert_double_eq_tol(energy, 1, 1e-12);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_test(cases, a_tone_keeps_its_phase_for_a_day);
    tcase_add_loop_test(cases, a_sweep_takes_as_long_over_each_octave, 0, 2);
    tcase_add_test(cases, noise_is_gaussian_and_white);
    tcase_add_test(cases, pink_power_falls_as_one_over_f);
}
