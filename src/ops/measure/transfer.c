#include <math.h>

#include "base/arena.h"
#include "ops/measure/pair.h"
#include "ops/measure/transfer_sums.h"
#include "ops/picture/picture_options.h"
#include "ops/picture/plot.h"
#include "ops/table.h"

enum { GAIN, PHASE, COHERENCE, COLUMNS };
enum { DEFAULT_SIZE = 8192, FEW_FRAMES = 4, LEAST_LENGTH = 64 };

static const double LEAST_EXPLAINED = 0.5;

typedef struct {
    pair both;
    stream *input; /* the two together */
    welch average; /* its options and its rows */
    cross_spectra spectra;
    double *values; /* (COLUMNS, rows) */
} response_table;

/* A bin in which either signal has nothing gets the least gain, and no phase or coherence. The
 * phase gets back the lag that the frames took out. */
static void fill_row(response_table *result, size_t row) {
    const cross_spectra *spectra = &result->spectra;
    const scaled_sums *sums = spectra->sums;
    const size_t rows = result->average.rows;
    const size_t bin = welch_bin(&result->average, row);
    const double xx = sums[CROSS_XX].values[bin];
    const double re = sums[CROSS_RE].values[bin];
    const double im = sums[CROSS_IM].values[bin];
    const double cross = xx > 0 && sums[CROSS_YY].values[bin] > 0 ? hypot(re, im) : 0;
    const int exponent = sums[CROSS_RE].exponent - sums[CROSS_XX].exponent;
    const ptrdiff_t size = (ptrdiff_t)spectra->size;
    const double turns = (double)(spectra->lag % size * (ptrdiff_t)bin % size) / (double)size;
    double *cell = result->values + row;
    cell[GAIN * rows] = cross > 0 ? 20 * scaling_log10(cross / xx, exponent) : decibels(0, 0, 20);
    cell[PHASE * rows] = cross > 0 ? remainder(atan2(im, re) * (180 / M_PI) - 360 * turns, 360) : 0;
    cell[COHERENCE * rows] = cross_spectra_coherence(spectra, bin);
}

static bool require_sound(const response_table *result, const scaled_sums *power, size_t operand) {
    for (size_t bin = 0; bin < power->count; bin++) {
        if (power->values[bin] > 0) {
            return true;
        }
    }
    return report_fail(result->input->limits->report, "%s: the %s is silent",
                       pair_name(&result->both, operand), operand == 0 ? "stimulus" : "response");
}

/* Frames that the user chose are taken as they are, so only there can a delay be the cause. */
static void tell_of_coherence(const response_table *result) {
    const cross_spectra *spectra = &result->spectra;
    report *problems = result->input->limits->report;
    const char *name = pair_name(&result->both, 1);
    const bool is_chosen = !result->average.counts_all;
    if (is_chosen && spectra->frames < FEW_FRAMES) {
        report_warn(problems, "%s: with only %zu %s the coherence reads too high; lower --size",
                    name, spectra->frames, spectra->frames == 1 ? "frame" : "frames");
    }
    if (spectra->explained < LEAST_EXPLAINED) {
        report_warn(problems, "%s: the stimulus explains only %.0f%% of the response%s", name,
                    floor(100 * spectra->explained),
                    is_chosen ? " in these frames; without --size, --hop and --window, they follow "
                                "a response that comes late"
                              : "; the coherence shows at which frequencies");
    }
}

static bool fill_rows(response_table *result) {
    const cross_spectra *spectra = &result->spectra;
    welch *average = &result->average;
    average->size = spectra->size;
    average->fold.bins = average->range.two_sided ? spectra->size : spectra->size / 2 + 1;
    if (!require_sound(result, &spectra->sums[CROSS_XX], 0) ||
        !require_sound(result, &spectra->sums[CROSS_YY], 1) || !welch_choose_rows(average)) {
        return false;
    }
    result->values = arena_allocate(result->input->limits, average->rows, sizeof(double[COLUMNS]));
    if (result->values == NULL) {
        return false;
    }
    for (size_t row = 0; row < average->rows; row++) {
        fill_row(result, row);
    }
    tell_of_coherence(result);
    return true;
}

static bool check_signals(const response_table *result) {
    size_t length = 0;
    return signals_measure(result->input, LEAST_LENGTH, &length) &&
           pair_check_count(&result->both, signals_count(&result->input->layout)) &&
           (!result->average.counts_all || length == LEAST_LENGTH ||
            stream_fail(result->input,
                        "%zu samples are too few to average; it takes %d, or --size all", length,
                        LEAST_LENGTH));
}

static stream *make_table(const response_table *result) {
    static const char *const names[] = {"gain_db", "phase_deg", "coherence"};
    static const char *const units[] = {"dB", "deg", NULL};
    const table_spec spec = {
        .columns = COLUMNS, .rows = result->average.rows, .names = names, .units = units};
    stream *table = table_of(result->input, &spec, result->values);
    if (table != NULL) {
        table->labels.axes[1] = welch_row_label(&result->average);
    }
    return table;
}

static stream *open_response(invocation *call) {
    response_table result = {
        .average = {.default_size = DEFAULT_SIZE, .counts_all = true, .is_cross = true}};
    welch *average = &result.average;
    if (!call_check_picture_options(call) || !pair_open(call, false, &result.both)) {
        return NULL;
    }
    result.input = pair_join(&result.both);
    const bool well = result.input != NULL && welch_read_options(average, call, result.input) &&
                      check_signals(&result) && transfer_sum(average, &result.spectra) &&
                      stream_finish(result.input) && fill_rows(&result);
    cross_spectra_release(&result.spectra);
    return well ? make_table(&result) : NULL;
}

static bool show_response(invocation *call) {
    stream *table = open_response(call);
    return table != NULL && plot_stream(call, table, "Transfer function");
}

const op transfer_op = {
    .name = "transfer",
    .summary = "gain, phase and coherence from a stimulus to a response",
    .description =
        "The response from the stimulus X to Y, over frames of 8192 samples that follow\n"
        "a delay, grow for a long response, and take a hammer's hit whole. With --size,\n"
        "--hop or --window they are SciPy's. A coherence well below 1 marks a frequency\n"
        "at which the result is in doubt. As a picture it is a Bode plot. One input\n"
        "stands for both, with the stimulus first.",
    .examples = EXAMPLES("fftk filter speech.wav --lowpass 2k : transfer speech.wav - -o bode.png",
                         "fftk transfer scope.csv --column 3,2 -n 256 -o response.csv"),
    .operands = {"X", "Y"},
    .takes_one_too = true,
    .takes_signals = true,
    .selects_all = true,
    .works_in_hertz = true,
    .writes = WRITES_SPECTRUM,
    .shared = SHARED(WELCH_OPTIONS(NULL, "detrend"), PICTURE_OPTIONS("max range freq-scale")),
    .open = open_response,
    .show = show_response,
};
