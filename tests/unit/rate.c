/* Resampling and tuning, measured with tones and ramps whose results theory gives. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/stream.h"
#include "fft/isa.h"
#include "fft/roots.h"
#include "ops/signal/rate_change.h"
#include "signal/rate/cascade.h"
#include "tensor/convert.h"
#include "unit/streams.h"
#include "unit/unit.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct {
    double in, out;
} rate_pair;

static const rate_pair RATES[] = {
    {44100, 16000}, {44100, 48001},   {48001, 44100},  {44100, 48000},  {48000, 44100},
    {16000, 8000},  {8000, 48000},    {48000, 47999},  {10007, 1009},   {1009, 10007},
    {1000, 441},    {1234.56, 987.6}, {2400000, 48e3}, {8000, 1000003}, {48000, 48000},
};
static const rate_pair FAR_RATES[] = {{1000003, 1000}, {1000, 1000003}}; /* in three legs */

enum {
    TYPES = 4,
    EDGE = 125,    /* samples at the lower rate, beyond the filter's reach */
    MEASURED = 250 /* between the edges, which spans frames at the low rates */
};

static const dtype EXACT = {SCALAR_FLOAT64, true};

static dtype type_number(int number) {
    return dtype_working(number % 2 ? FFTK_DOUBLE : FFTK_SINGLE, number / 2 % 2 != 0);
}

static double promised_error(dtype type) {
    return type.part == SCALAR_FLOAT32 ? 1e-6 : 1e-8; /* 120 and 160 dB down */
}

/* A tone, plus a ramp. Its frequency is whole, so that whole seconds drop out of its phase. */
typedef struct {
    double rate, hertz, slope;
    bool is_complex;
    size_t length;
} wave;

static root wave_at(const wave *signal, size_t sample) {
    const double cycles = fmod(fmod((double)sample, signal->rate) * signal->hertz, signal->rate);
    const double angle = 1 + 2 * M_PI * cycles / signal->rate;
    return (root){cos(angle) + signal->slope * (double)sample / signal->rate,
                  signal->is_complex ? sin(angle) : 0};
}

static bool fetch_wave(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const wave *signal = self->state;
    const size_t size = signal->is_complex ? sizeof(root) : sizeof(double);
    *got = size_min(count, signal->length - size_min(first, signal->length));
    for (size_t i = 0; i < *got; i++) {
        const root value = wave_at(signal, first + i);
        memcpy((char *)elements + i * size, &value, size);
    }
    return true;
}

static report problems;

/* A stream tells its length only by ending. */
static stream *open_wave(const wave *signal, bool is_stream) {
    static const stream_methods methods = {.fetch = fetch_wave};
    const layout tensor = {.type = {SCALAR_FLOAT64, signal->is_complex},
                           .rank = 1,
                           .shape = {is_stream ? LENGTH_UNKNOWN : signal->length}};
    stream *input = test_stream(&tensor, signal->rate, test_limits(1, 64 << 20, &problems));
    wave *copy = stream_wrap(input, &methods, sizeof *copy);
    ck_assert_ptr_nonnull(copy);
    *copy = *signal;
    input->access = is_stream ? ACCESS_IN_ORDER : ACCESS_ANYWHERE;
    return input;
}

static stream *resampled(const wave *signal, double rate, dtype type, bool is_stream) {
    stream *result = open_wave(signal, is_stream);
    ck_assert_msg(change_rate(result, "--out-rate", rate, dtype_precision(type), EDGES_PREDICTED),
                  "%s", problems.cause);
    return result;
}

/* The errors are relative to the RMS of the wanted tone. Its phase is not fitted, so they hold any
 * delay, as well as all aliases and images. */
typedef struct {
    double gain, rms_error, peak_error;
} response;

/* It closes `result`. */
static response compare(stream *result, const wave *wanted, size_t first, size_t count) {
    root *got = malloc(count * sizeof *got);
    ck_assert(got != NULL && stream_read_at(result, EXACT, got, first, count));
    stream_close(result);
    double product = 0;
    double energy = 0;
    for (size_t i = 0; i < count; i++) {
        const root want = wave_at(wanted, first + i);
        product += got[i].re * want.re + got[i].im * want.im;
        energy += want.re * want.re + want.im * want.im;
    }
    response found = {.gain = product / energy};
    for (size_t i = 0; i < count; i++) {
        const root want = wave_at(wanted, first + i);
        const double error =
            hypot(got[i].re - found.gain * want.re, got[i].im - found.gain * want.im);
        found.rms_error += error * error / energy;
        found.peak_error = fmax(found.peak_error, error / sqrt(energy / (double)count));
    }
    found.rms_error = sqrt(found.rms_error);
    free(got);
    return found;
}

/* `share` is the tone's frequency over the lower Nyquist frequency. */
static void check_response(response found, double share, dtype type, rate_pair rates) {
    const double most = promised_error(type);
    const double flat = pow(10, 0.001 / 20);
    const bool gain_is_right = share <= 0.9 ? found.gain < flat && found.gain > 1 / flat
                               : share < 1  ? found.gain < flat && found.gain > -most
                                            : hypot(found.gain, found.rms_error) < most;
    ck_assert_msg(gain_is_right && found.rms_error < most && found.peak_error < 4 * most,
                  "%g to %g Hz, at %g of Nyquist: gain %.9g, errors %g and %g of %g", rates.in,
                  rates.out, share, found.gain, found.rms_error, found.peak_error, most);
}

static void check_tone(rate_pair rates, dtype type, double hertz) {
    const double lower = fmin(rates.in, rates.out);
    const wave signal = {rates.in, hertz, 0, type.is_complex,
                         (size_t)((2 * EDGE + MEASURED) * rates.in / lower)};
    const wave wanted = {rates.out, hertz, 0, type.is_complex, 0};
    const response found =
        compare(resampled(&signal, rates.out, type, false), &wanted,
                (size_t)(EDGE * rates.out / lower), (size_t)(MEASURED * rates.out / lower));
    check_response(found, fabs(hertz) / (lower / 2), type, rates);
}

/* Through the pass band and the slope, and then in equal ratios through the stop band. Every other
 * tone is negative. */
static void sweep(rate_pair rates, dtype type, int stop_tones) {
    static const double shares[] = {0.01, -0.5, 0.9, -0.9, 0.95, -0.995};
    const double nyquist = fmin(rates.in, rates.out) / 2;
    for (int i = 0; i < COUNT(shares); i++) {
        check_tone(rates, type, trunc(shares[i] * nyquist));
    }
    for (int i = 0; rates.out < rates.in && i < stop_tones; i++) {
        const double hertz =
            ceil(nyquist * pow(rates.in / rates.out, (double)i / stop_tones) + 0.1);
        check_tone(rates, type, i % 2 ? -hertz : hertz);
    }
}

START_TEST(tones_pass_undelayed_or_are_stopped) {
    sweep(RATES[_i / TYPES], type_number(_i), 13);
}
END_TEST

START_TEST(the_errors_of_many_legs_add_up_to_little) {
    const rate_pair rates = FAR_RATES[_i / 2];
    check_tone(rates, type_number(_i % 2), 450);
    for (unsigned hertz = 501; hertz < rates.in / 2; hertz *= 7) {
        check_tone(rates, type_number(_i % 2), hertz);
    }
}
END_TEST

START_TEST(each_instruction_set_is_as_good) {
    const isa set = (isa)(_i / TYPES);
    ck_assert_int_eq(setenv("FFTK_ISA", isa_name(isa_available(set) ? set : ISA_SCALAR), 1), 0);
    for (int i = 0; i < 3; i++) {
        sweep(RATES[i], type_number(_i), 2);
    }
}
END_TEST

/* Reads to the end, `piece` elements at a time. */
static root *read_all(stream *result, size_t length, size_t piece) {
    root *values = malloc((length + piece) * sizeof *values);
    size_t done = 0;
    for (size_t got = piece; got == piece && done <= length; done += got) {
        ck_assert(values != NULL && stream_read(result, EXACT, values + done, piece, &got));
    }
    ck_assert_uint_eq(done, length);
    stream_close(result);
    return values;
}

/* Prediction continues a ramp, so the result is that ramp from end to end. A lone sample is
 * continued level. */
static void check_ramp(rate_pair rates, dtype type, size_t length) {
    const double seconds = (double)length / rates.in + EDGE / fmin(rates.in, rates.out);
    const wave signal = {rates.in, 0, 0.4 / seconds, type.is_complex, length};
    const wave wanted = {rates.out, 0, length > 1 ? signal.slope : 0, type.is_complex, 0};
    const size_t results =
        size_ceil_div(length * (size_t)lround(100 * rates.out), (size_t)lround(100 * rates.in));
    root *whole = read_all(resampled(&signal, rates.out, type, false), results, results);
    root *pieces = read_all(resampled(&signal, rates.out, type, true), results, 211);
    double worst = 0;
    for (size_t i = 0; i < results; i++) {
        const root want = wave_at(&wanted, i);
        const double error = hypot(whole[i].re - want.re, whole[i].im - want.im);
        worst = error <= worst || isnan(worst) ? worst : error;
    }
    ck_assert_msg(worst < 2 * promised_error(type), "%g to %g Hz, length %zu: error %g", rates.in,
                  rates.out, length, worst);
    ck_assert(memcmp((const void *)whole, (const void *)pieces, results * sizeof(root)) == 0);
    free(whole);
    free(pieces);
}

START_TEST(any_length_gives_its_count_and_keeps_a_ramp) {
    static const size_t longer[] = {53, 79, 80, 81, 163, 441, 442, 1009, 4099};
    const rate_pair rates = RATES[_i];
    for (int i = 0; i < 17 + COUNT(longer); i++) {
        check_ramp(rates, type_number(_i + i), i < 17 ? (size_t)i + 1 : longer[i - 17]);
    }
    const framing cut =
        cascade_plan(ratio_of_rates(rates.out, rates.in), rates.in, FFTK_SINGLE, EDGES_ZERO)
            .legs[0]
            .cut;
    for (size_t step = 0; step < 3; step++) {
        check_ramp(rates, type_number(0), 2 * cut.hop - 1 + step);
        check_ramp(rates, type_number(0), cut.size - cut.before - 1 + step);
    }
}
END_TEST

/* A day's source computes only what is read of it. */
enum { DAY = 86400, LATE_RESULTS = 5000 };

START_TEST(the_position_does_not_drift_in_a_day) {
    const rate_pair rates = RATES[_i / 2];
    const dtype type = type_number(_i % 2);
    const wave signal = {rates.in, 7001, 0, false, (size_t)rates.in * (DAY + 1)};
    const wave wanted = {rates.out, 7001, 0, false, 0};
    check_response(compare(resampled(&signal, rates.out, type, false), &wanted,
                           (size_t)rates.out * DAY, LATE_RESULTS),
                   0, type, rates);
}
END_TEST

static response tuned_tone(rate_pair rates, dtype type, double shift, double offset, size_t first) {
    const wave signal = {rates.in, shift + offset, 0, true, (size_t)rates.in * (DAY + 1)};
    stream *result = open_wave(&signal, false);
    ck_assert(
        shift_and_change_rate(result, -shift, rates.out, dtype_precision(type), EDGES_PREDICTED));
    return compare(result, &(wave){rates.out, offset, 0, true, 0}, first, LATE_RESULTS / 4);
}

static const rate_pair TUNED_RATES[] = {
    {2400000, 48000}, {250000, 44101}, {48000, 48000}, {48000, 96000}};

/* The oscillator's step is rounded to 2^−64 of a cycle, which is 4e-8 radians in a day at 2.4 MHz:
 * so even in double precision, the day's end is held to 120 dB. A tone at the channel's middle has
 * no transient, and is measured from the first sample. */
START_TEST(tuning_moves_a_tone_and_its_phase_does_not_drift) {
    const rate_pair rates = TUNED_RATES[_i / 2];
    const dtype type = type_number(_i % 2);
    const double nyquist = fmin(rates.in, rates.out) / 2;
    const double shift = (_i % 3 ? 1 : -1) * (floor(rates.in / 8) + 7);
    check_response(tuned_tone(rates, type, shift, 0, 0), 0, type, rates);
    check_response(tuned_tone(rates, type, shift, 1001, (size_t)rates.out * DAY), 0, type_number(0),
                   rates);
    for (int side = -1; side <= 1; side += 2) {
        const size_t first = 2 * (size_t)EDGE;
        check_response(tuned_tone(rates, type, shift, side * floor(0.9 * nyquist), first), 0.9,
                       type, rates);
        if (rates.out < rates.in) {
            check_response(tuned_tone(rates, type, shift, side * ceil(nyquist + 1), first), 1, type,
                           rates);
        }
    }
}
END_TEST

/* A result waits for the end of its frame in each leg. The filters' lengths are the manual's. */
START_TEST(a_live_pipe_waits_for_the_filter_and_a_tenth_of_a_second) {
    static const double rates[] = {0.001, 1,     30,    100,   441,   1000,  1001,  2048,
                                   8000,  11025, 16000, 44100, 48000, 48001, 2.4e6, 1e9};
    for (int i = 0; i < COUNT(rates) * COUNT(rates); i++) {
        const rate_pair pair = {rates[i / COUNT(rates)], rates[i % COUNT(rates)]};
        const cascade plan = cascade_plan(ratio_of_rates(pair.out, pair.in), pair.in,
                                          _i ? FFTK_DOUBLE : FFTK_SINGLE, EDGES_ZERO);
        double rate = pair.in;
        double seconds = 0;
        for (const rate_leg *leg = plan.legs; leg < plan.legs + plan.count; leg++) {
            ck_assert(leg->cut.hop > 0 && (leg->method == LEG_COPY) == (pair.in == pair.out));
            seconds += (double)(leg->cut.size - leg->cut.before) / rate;
            rate *= ratio_value(leg->ratio);
        }
        ck_assert_double_eq_tol(rate / pair.out, 1, 1e-12);
        ck_assert_msg(seconds <= (_i ? 240 : 180) / fmin(pair.in, pair.out) + 0.1,
                      "%g to %g Hz waits %g s", pair.in, pair.out, seconds);
    }
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, tones_pass_undelayed_or_are_stopped, 0, COUNT(RATES) * TYPES);
    tcase_add_loop_test(cases, the_errors_of_many_legs_add_up_to_little, 0, COUNT(FAR_RATES) * 2);
    tcase_add_loop_test(cases, each_instruction_set_is_as_good, 0, ISA_COUNT * TYPES);
    tcase_add_loop_test(cases, any_length_gives_its_count_and_keeps_a_ramp, 0, COUNT(RATES));
    tcase_add_loop_test(cases, the_position_does_not_drift_in_a_day, 0, 3 * 2);
    tcase_add_loop_test(cases, tuning_moves_a_tone_and_its_phase_does_not_drift, 0,
                        COUNT(TUNED_RATES) * 2);
    tcase_add_loop_test(cases, a_live_pipe_waits_for_the_filter_and_a_tenth_of_a_second, 0, 2);
}
