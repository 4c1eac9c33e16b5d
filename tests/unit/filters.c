/* Tones through the filters and the Hilbert transform, against what theory says of each. */
#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/store.h"
#include "data/stream.h"
#include "data/views/view.h"
#include "ops/signal/filter.h"
#include "ops/signal/hilbert.h"
#include "unit.h"
#include "unit/streams.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define BANDS(...)                                                                                 \
    { .values = {__VA_ARGS__}, .count = COUNT(((band_edges[]){__VA_ARGS__})) }

enum { RATE = 1000, MOST_EDGES = 6 };

static const dtype EXACT = {SCALAR_FLOAT64, true};

/* The stream takes the samples. */
static stream *source_of(double complex *samples, size_t signals, size_t length, bool is_complex,
                         const resources *limits) {
    const layout tensor = {.type = EXACT, .rank = 2, .shape = {signals, length}};
    stream *made = test_stream(&tensor, RATE, limits);
    ck_assert(stream_show_memory(made, samples, &tensor) &&
              stream_convert(made, (dtype){SCALAR_FLOAT64, is_complex}));
    return made;
}

/* It closes the source. */
static double complex *result_of(stream *output, size_t signals, size_t length) {
    const layout *tensor = &output->layout;
    void *elements = NULL;
    ck_assert(tensor->shape[0] == signals && tensor->shape[1] == length);
    ck_assert(stream_reorder(output, ORDER_C) && stream_load(output, EXACT, &elements));
    stream_close(output);
    return elements;
}

typedef struct {
    filter_options options;
    band_list keep, stop;
    frequency_list notches;

    /* The promise: the gain steps between 0 and 1 at each edge, in hertz from the centre. */
    double transition;
    double edges[MOST_EDGES];
    bool starts_stopped, has_free_slopes;
    bool is_complex, is_one_sided;
} filter_case;

static const filter_case filters[] = {
    {{.lowpass = 100}, .transition = 10, .edges = {100}},
    {{.lowpass = 250, .transition = 240}, .transition = 240, .edges = {250}},
    {{.lowpass = 490}, .transition = 10, .edges = {490}},
    {{.highpass = 40, .transition = 30}, .transition = 30, .edges = {40}, .starts_stopped = true},
    {.keep = BANDS({60, 300}), .transition = 6, .edges = {60, 300}, .starts_stopped = true},
    {.keep = BANDS({0, 120}, {400, 500}), .transition = 12, .edges = {120, 400}},
    {.keep = BANDS({200, 210}), .transition = 5, .edges = {200, 210}, .starts_stopped = true},
    {{.lowpass = 400}, .stop = BANDS({150, 170}), .transition = 10, .edges = {150, 170, 400}},
    {{.harmonics = 3},
     .notches = {.values = {100}, .count = 1},
     .transition = 4,
     .edges = {97, 103, 197, 203, 297, 303},
     .has_free_slopes = true},
    {{.lowpass = 100}, .is_complex = true, .transition = 10, .edges = {100}},
    {.keep = BANDS({-200, 50}),
     .is_complex = true,
     .is_one_sided = true,
     .transition = 5,
     .edges = {-200, 50},
     .starts_stopped = true},
    {{.has_center = true, .center = 1e6},
     .stop = BANDS({1e6 + 100, 1e6 + 180}),
     .is_complex = true,
     .is_one_sided = true,
     .transition = 10,
     .edges = {100, 180}},
};

/* In half transitions. */
static double distance_to_edge(const filter_case *filter, double hertz) {
    double least = INFINITY;
    for (size_t i = 0; i < MOST_EDGES && filter->edges[i] != 0; i++) {
        least = fmin(least, fabs((filter->is_one_sided ? hertz : fabs(hertz)) - filter->edges[i]));
    }
    return least / (filter->transition / 2);
}

/* NaN where nothing is promised. */
static double promised_gain(const filter_case *filter, double hertz) {
    const double distance = distance_to_edge(filter, hertz);
    if (distance < 1) {
        return distance == 0 && !filter->has_free_slopes ? 0.5 : NAN;
    }
    bool is_stopped = filter->starts_stopped;
    for (size_t i = 0; i < MOST_EDGES && filter->edges[i] != 0; i++) {
        is_stopped ^= (filter->is_one_sided ? hertz : fabs(hertz)) > filter->edges[i];
    }
    return is_stopped ? 0 : 1;
}

/* The frequencies of sines that are 0 at both ends of the signal. Ripple is greatest beside a
 * slope, so all of them are taken there, and elsewhere a dozen or so. */
static size_t choose_tones(const filter_case *filter, size_t length, double *tones) {
    size_t count = 0;
    tones[count++] = 0;
    for (size_t k = 1; k + 1 < length; k++) {
        const double hertz = RATE * (double)k / (2 * (double)(length - 1));
        const double distance =
            fmin(distance_to_edge(filter, hertz), distance_to_edge(filter, -hertz));
        const bool is_beside = distance < 1.3 && k % (length / 2000 + 1) == 0 &&
                               (distance - 1) * filter->transition < 4;
        if (!isnan(promised_gain(filter, hertz) + promised_gain(filter, -hertz)) &&
            (is_beside || k % (length / 12 + 1) == 0)) {
            tones[count++] = hertz;
        }
    }
    return count;
}

/* Odd reflection continues such a sine, and a line too. The line stands for the tone of 0 Hz. */
static double complex tone_at(double hertz, size_t n, size_t length, double up, double down) {
    if (hertz == 0) {
        return up * (0.5 - (double)n / (double)length);
    }
    const double complex turn = cexp(2 * M_PI * I * hertz * (double)n / RATE);
    return (up * turn - down * conj(turn)) * (-0.5 * I);
}

/* Every sample is compared, so a delay or a transient at the ends fails as a wrong gain does. */
static void check_filter(const filter_case *filter, size_t length, fftk_precision precision) {
    report problems = {0};
    const resources *limits = test_limits(1, 64 << 20, &problems);
    double *tones = calloc(length, sizeof *tones);
    ck_assert_ptr_nonnull(tones);
    const size_t count = choose_tones(filter, length, tones);
    double complex *samples = calloc(count * length, sizeof *samples);
    ck_assert_ptr_nonnull(samples);
    for (size_t i = 0; i < count * length; i++) {
        samples[i] = tone_at(tones[i / length], i % length, length, 1, 1);
    }
    filter_options options = filter->options;
    options.ends = EDGES_ODD;
    options.keep = filter->keep;
    options.stop = filter->stop;
    options.notches = filter->notches;
    stream *chain = source_of(samples, count, length, filter->is_complex, limits);
    ck_assert(filter_signals(chain, &options, precision));
    double complex *got = result_of(chain, count, length);
    for (size_t tone = 0; tone < count; tone++) {
        const double up = promised_gain(filter, tones[tone]);
        const double down = promised_gain(filter, -tones[tone]);
        const double allowed = up + down == 0 ? 1e-5 : pow(10, 0.001 / 20) - 1;
        size_t n = 0;
        while (n < length &&
               cabs(got[tone * length + n] - tone_at(tones[tone], n, length, up, down)) < allowed) {
            n++;
        }
        ck_assert_msg(n == length, "%g Hz is wrong at sample %zu of %zu", tones[tone], n, length);
    }
    free(got);
    free(tones);
}

START_TEST(a_filter_passes_stops_and_halves_tones_with_no_delay) {
    check_filter(&filters[_i], 2001, FFTK_SINGLE);
    check_filter(&filters[_i], 1001, FFTK_DOUBLE);
}
END_TEST

START_TEST(a_filter_takes_any_length) {
    static const size_t lengths[] = {1, 2, 3, 4, 5, 7, 16, 17, 31, 97, 355, 356, 357, 358, 1009};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        check_filter(&filters[_i], lengths[i], FFTK_SINGLE);
    }
}
END_TEST

/* A cosine becomes a phasor, but for those at 0 and at the Nyquist frequency. */
static double complex analytic_at(size_t signal, size_t n, size_t length) {
    const size_t bins[] = {0, 1 + signal, length / 3, (length - 1) / 2, length / 2};
    double complex sum = 0;
    for (size_t i = 0; i < COUNT(bins); i++) {
        const double turns = (double)((uint64_t)bins[i] * n % length) / (double)length;
        const double complex phasor = cexp(I * (2 * M_PI * turns + (double)(i + signal)));
        const bool is_real = bins[i] == 0 || 2 * bins[i] == length;
        sum += 2 * bins[i] > length ? 0 : is_real ? creal(phasor) : phasor;
    }
    return sum;
}

static void check_analytic(size_t length, size_t memory, bool is_envelope,
                           fftk_precision precision) {
    enum { SIGNALS = 2 };
    report problems = {0};
    const resources *limits = test_limits(2, memory, &problems);
    double complex *samples = calloc(SIGNALS * length, sizeof *samples);
    ck_assert_ptr_nonnull(samples);
    for (size_t i = 0; i < SIGNALS * length; i++) {
        samples[i] = analytic_at(i / length, i % length, length);
    }
    stream *chain = source_of(samples, SIGNALS, length, false, limits);
    ck_assert(make_analytic(chain, is_envelope, precision));
    ck_assert(chain->layout.type.is_complex != is_envelope);
    double complex *got = result_of(chain, SIGNALS, length);
    const double allowed = precision == FFTK_SINGLE ? 1e-5 : 1e-13;
    size_t wrong = 0;
    for (size_t i = 0; i < SIGNALS * length; i++) {
        const double complex want = analytic_at(i / length, i % length, length);
        wrong += !(cabs(got[i] - (is_envelope ? cabs(want) : want)) < allowed);
    }
    ck_assert_msg(wrong == 0, "%zu samples are wrong at a length of %zu", wrong, length);
    free(got);
}

START_TEST(the_analytic_signal_of_cosines_is_phasors) {
    static const size_t lengths[] = {1, 2, 3, 4, 5, 6, 7, 16, 97, 514, 1009, 8209};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        check_analytic(lengths[i], 64 << 20, _i % 2 == 1, _i < 2 ? FFTK_SINGLE : FFTK_DOUBLE);
    }
}
END_TEST

START_TEST(the_analytic_signal_may_exceed_the_budget) {
    check_analytic(_i == 0 ? 60000 : 30011, 256 << 10, false, FFTK_DOUBLE);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, a_filter_passes_stops_and_halves_tones_with_no_delay, 0,
                        COUNT(filters));
    tcase_add_loop_test(cases, a_filter_takes_any_length, 0, COUNT(filters));
    tcase_add_loop_test(cases, the_analytic_signal_of_cosines_is_phasors, 0, 4);
    tcase_add_loop_test(cases, the_analytic_signal_may_exceed_the_budget, 0, 2);
}
