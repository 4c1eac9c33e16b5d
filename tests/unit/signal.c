/* The signal layer against its definitions, on each instruction set and precision. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "fft/isa.h"
#include "signal/analyser.h"
#include "signal/mel_bank.h"
#include "signal/synthesiser.h"
#include "tensor/convert.h"
#include "unit/unit.h"

enum { SIZE = 70, HOP = 13, FRAMES = 19, LENGTH = (FRAMES - 1) * HOP + SIZE };

static _Alignas(64) char room[1 << 20];

static const dtype EXACT = {SCALAR_FLOAT64, false};
static const window HAMMING = {.kind = WINDOW_HAMMING};

/* A variant is an instruction set, a precision, and real or complex samples. */
enum { VARIANTS = ISA_COUNT * 4 };

static dtype enter_variant(int variant) {
    const isa set = (isa)(variant / 4);
    ck_assert_int_eq(setenv("FFTK_ISA", isa_name(isa_available(set) ? set : ISA_SCALAR), 1), 0);
    return dtype_working(variant % 2 ? FFTK_DOUBLE : FFTK_SINGLE, variant / 2 % 2 != 0);
}

static double rounding(dtype type) {
    return type.part == SCALAR_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
}

/* Values that a float holds exactly. */
static double noise(size_t i) {
    return (double)((i * i * 7919 + i * 104729) % 2003) / 1024 - 1;
}

static void fill_noise(dtype type, void *elements, size_t count) {
    const dtype part = {type.part, false};
    for (size_t i = 0; i < count * (type.is_complex ? 2 : 1); i++) {
        convert(part, (char *)elements + i * dtype_size(part), EXACT, &(double){noise(i)}, 1, NULL);
    }
}

static double real_at(dtype type, const void *reals, size_t i) {
    return type.part == SCALAR_FLOAT32 ? ((const float *)reals)[i] : ((const double *)reals)[i];
}

static double direct_power(bool is_complex, size_t frame, size_t bin) {
    const long double turn = 8 * atanl(1);
    long double re = 0;
    long double im = 0;
    for (size_t i = 0; i < SIZE; i++) {
        const size_t at = frame * HOP + i;
        const long double weight = 0.54L - 0.46L * cosl(turn * i / SIZE);
        const long double x = weight * noise(is_complex ? 2 * at : at);
        const long double y = is_complex ? weight * noise(2 * at + 1) : 0;
        const long double angle = turn * (i * bin % SIZE) / SIZE;
        re += x * cosl(angle) + y * sinl(angle);
        im += y * cosl(angle) - x * sinl(angle);
    }
    return (double)(re * re + im * im);
}

static analyser *make_analyser(dtype type) {
    report problems = {0};
    analyser *engine = NULL;
    const analyser_spec spec = {.type = type, .size = SIZE, .hop = HOP, .taper = &HAMMING};
    ck_assert(analyser_create(&spec, &(resources){.report = &problems}, &engine));
    ck_assert_uint_le(analyser_describe(engine)->room_bytes, sizeof room);
    return engine;
}

START_TEST(power_and_its_folds_match_a_direct_transform) {
    const dtype type = enter_variant(_i);
    static double samples[2 * LENGTH], power[FRAMES * SIZE], sums[SIZE], tops[SIZE];
    fill_noise(type, samples, LENGTH);
    analyser *engine = make_analyser(type);
    const size_t bins = analyser_describe(engine)->bins;
    analyser_power(engine, room, samples, FRAMES, 0, power);
    analyser_fold(engine, room, samples, FRAMES, AVERAGE_MEAN, sums);
    analyser_fold(engine, room, samples, FRAMES, AVERAGE_MAX, tops);
    const double slack = 16 * SIZE * rounding(type);
    for (size_t bin = 0; bin < bins; bin++) {
        double sum = 0;
        double top = 0;
        for (size_t frame = 0; frame < FRAMES; frame++) {
            const double want = direct_power(type.is_complex, frame, bin);
            ck_assert_double_eq_tol(real_at(type, power, frame * bins + bin), want, slack);
            sum += want;
            top = fmax(top, want);
        }
        ck_assert_double_eq_tol(real_at(type, sums, bin), sum, slack * FRAMES);
        ck_assert_double_eq_tol(real_at(type, tops, bin), top, slack);
    }
    analyser_destroy(engine);
}
END_TEST

START_TEST(a_frame_has_the_same_bits_alone_and_in_a_batch) {
    const dtype type = enter_variant(_i);
    static double samples[2 * LENGTH], together[2 * FRAMES * SIZE], alone[2 * SIZE];
    fill_noise(type, samples, LENGTH);
    analyser *engine = make_analyser(type);
    const size_t bytes = analyser_describe(engine)->bins * dtype_size((dtype){type.part, true});
    analyser_transform(engine, room, samples, FRAMES, together);
    for (size_t frame = 0; frame < FRAMES; frame++) {
        analyser_transform(engine, room, (char *)samples + frame * HOP * dtype_size(type), 1,
                           alone);
        ck_assert_mem_eq(alone, (char *)together + frame * bytes, bytes);
    }
    analyser_destroy(engine);
}
END_TEST

START_TEST(synthesis_undoes_analysis_up_to_the_ends) {
    const dtype type = enter_variant(_i);
    static double samples[2 * LENGTH], spectra[2 * FRAMES * SIZE];
    double again[2 * LENGTH] = {0};
    fill_noise(type, samples, LENGTH);
    analyser *engine = make_analyser(type);
    analyser_transform(engine, room, samples, FRAMES, spectra);
    analyser_destroy(engine);
    report problems = {0};
    synthesiser inverse;
    ck_assert(
        synthesiser_create(&inverse, type, SIZE, HOP, &HAMMING, &(resources){.report = &problems}));
    synthesiser_invert(&inverse, room, spectra, FRAMES, spectra);
    for (size_t frame = 0; frame < FRAMES; frame++) {
        inverse.kernels->add((char *)again + frame * HOP * dtype_size(type),
                             (char *)spectra + frame * inverse.fft.frame_bytes,
                             SIZE * inverse.parts);
    }
    synthesiser_finish(&inverse, FRAMES, 0, LENGTH, 1, again);
    ck_assert_uint_eq(synthesiser_unreached(&inverse, FRAMES, 0, LENGTH), 0);
    for (size_t i = 0; i < LENGTH * inverse.parts; i++) {
        ck_assert_double_eq_tol(real_at(type, again, i), noise(i), 64 * rounding(type));
    }
    synthesiser_release(&inverse);
}
END_TEST

/* Short frames have fewer bins than a vector has lanes. */
START_TEST(mel_filters_are_triangles) {
    enum { MELS = 19, LONGEST = 400 };
    const dtype type = {enter_variant(_i).part, false};
    const size_t size = _i / 2 % 2 ? LONGEST : 20;
    const double top = 2595 * log10(1 + 4000.0 / 700);
    double power[LONGEST], mels[MELS];
    fill_noise(type, power, LONGEST);
    report problems = {0};
    mel_bank bank;
    ck_assert(mel_bank_create(&bank, &(mel_spec){MELS, 0, 4000, MEL_HTK, MEL_EQUAL_HEIGHT, false},
                              size, 8000, dtype_precision(type), &problems));
    mel_bank_apply(&bank, mels, power);
    for (size_t mel = 0; mel < MELS; mel++) {
        double corners[3];
        for (size_t i = 0; i < 3; i++) {
            corners[i] = 700 * (pow(10, top * (double)(mel + i) / (MELS + 1) / 2595) - 1);
        }
        double want = 0;
        for (size_t bin = 0; bin <= size / 2; bin++) {
            const double offset = 8000.0 * (double)bin / (double)size - corners[1];
            want += noise(bin) * fmax(0, 1 - offset / (corners[offset < 0 ? 0 : 2] - corners[1]));
        }
        ck_assert_double_eq_tol(real_at(type, mels, mel), want, 64 * rounding(type));
    }
    mel_bank_release(&bank);
}
END_TEST

START_TEST(windows_are_periodic) {
    double weights[4];
    window_fill(&(window){.kind = WINDOW_HANN}, 4, weights);
    for (size_t i = 0; i < 4; i++) {
        ck_assert_double_eq_tol(weights[i], ((double[]){0, 0.5, 1, 0.5})[i], DBL_EPSILON);
    }
    window_fill(&(window){.kind = WINDOW_HANN, .length = 1}, 4, weights);
    ck_assert_mem_eq(weights, ((double[]){0, 1, 0, 0}), sizeof weights);
}
END_TEST

START_TEST(compensated_sums_keep_what_plain_ones_lose) {
    enum { COUNT = 19, ROUNDS = 100000 };
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    double sums[COUNT] = {0}, excess[COUNT] = {0}, terms[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        terms[i] = 0.1;
    }
    for (size_t round = 0; round < ROUNDS; round++) {
        kernels->add_compensated(sums, excess, terms, COUNT);
    }
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert_double_eq_tol(sums[i], 10000, 10000 * 2 * DBL_EPSILON);
    }
}
END_TEST

START_TEST(roots_and_logarithms_match_those_of_libm) {
    const dtype type = {enter_variant(_i).part, false};
    const signal_kernels *kernels = signal_kernels_for(dtype_precision(type));
    const double least = type.part == SCALAR_FLOAT32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    const double given[] = {0,   INFINITY, NAN, least, 77 * least, 0x1p-100, 0.375, 1,    1.25, 2,
                            100, 0x1p100,  3,   5,     7,          11,       13,    0.75, 1e6};
    enum { COUNT = sizeof given / sizeof *given };
    double roots[COUNT], logarithms[COUNT];
    convert(type, roots, EXACT, given, COUNT, NULL);
    convert(type, logarithms, EXACT, given, COUNT, NULL);
    kernels->roots(roots, COUNT);
    kernels->logarithms(logarithms, COUNT);
    ck_assert(real_at(type, logarithms, 0) == -INFINITY &&
              real_at(type, logarithms, 1) == INFINITY);
    ck_assert(isnan(real_at(type, logarithms, 2)) && isnan(real_at(type, roots, 2)));
    for (size_t i = 3; i < COUNT; i++) {
        ck_assert(fabs(real_at(type, roots, i) / sqrt(given[i]) - 1) <= rounding(type));
        ck_assert(fabs(real_at(type, logarithms, i) - log10(given[i])) <=
                  2 * rounding(type) * fabs(log10(given[i])));
    }
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, power_and_its_folds_match_a_direct_transform, 0, VARIANTS);
    tcase_add_loop_test(cases, a_frame_has_the_same_bits_alone_and_in_a_batch, 0, VARIANTS);
    tcase_add_loop_test(cases, synthesis_undoes_analysis_up_to_the_ends, 0, VARIANTS);
    tcase_add_loop_test(cases, mel_filters_are_triangles, 0, VARIANTS);
    tcase_add_loop_test(cases, roots_and_logarithms_match_those_of_libm, 0, VARIANTS);
    tcase_add_test(cases, windows_are_periodic);
    tcase_add_test(cases, compensated_sums_keep_what_plain_ones_lose);
}
