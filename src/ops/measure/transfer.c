#include <math.h>

#include "base/arena.h"
#include "ops/analysis/welch.h"
#include "ops/measure/pair.h"
#include "ops/picture/picture_options.h"
#include "ops/picture/plot.h"
#include "ops/table.h"

enum { GAIN, PHASE, COHERENCE, COLUMNS };
enum { DEFAULT_SIZE = 8192, FEW_FRAMES = 4 };

static const double LEAST_EXPLAINED = 0.5;

typedef struct {
    pair both;
    stream *input; /* the two together */
    welch average;
    double *values;             /* (COLUMNS, rows) */
    double response, explained; /* the power of Y, and what of it comes from X */
} response_table;

/* A bin in which either signal has nothing gets the least gain, and no phase or coherence. */
static void fill_row(response_table *result, const scaled_sums *sums, size_t row) {
    const size_t rows = result->average.rows;
    const ptrdiff_t place = result->average.first_bin + (ptrdiff_t)row;
    const size_t bin = welch_bin(&result->average, row);
    const double xx = sums[CROSS_XX].values[bin];
    const double yy = sums[CROSS_YY].values[bin];
    const double re = sums[CROSS_RE].values[bin];
    const double im = sums[CROSS_IM].values[bin];
    const double cross = xx > 0 && yy > 0 ? hypot(re, im) : 0;
    const double gain = cross > 0 ? cross / xx : 0;
    const int exponent = sums[CROSS_RE].exponent - sums[CROSS_XX].exponent;
    const double coherence = ldexp(cross > 0 ? gain * (cross / yy) : 0,
                                   exponent + sums[CROSS_RE].exponent - sums[CROSS_YY].exponent);
    double *cell = result->values + row;
    cell[GAIN * rows] = cross > 0 ? 20 * scaling_log10(gain, exponent) : decibels(0, 0, 20);
    cell[PHASE * rows] = cross > 0 ? atan2(im, re) * (180 / M_PI) : 0;
    cell[COHERENCE * rows] = fmin(coherence, 1);
    if (place < -1 || place > 1) { /* any two offsets are coherent */
        result->response += yy;
        result->explained += yy * coherence;
    }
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

static void warn_of_doubts(const response_table *result, size_t frames) {
    report *problems = result->input->limits->report;
    const char *name = pair_name(&result->both, 1);
    if (frames < FEW_FRAMES) {
        report_warn(problems, "%s: with only %zu %s the coherence reads too high; lower --size",
                    name, frames, frames == 1 ? "frame" : "frames");
    }
    if (result->explained < LEAST_EXPLAINED * result->response) {
        report_warn(problems,
                    "%s: the stimulus explains only %.0f%% of the response; if that comes late, "
                    "align the two or raise --size",
                    name, floor(100 * result->explained / result->response));
    }
}

static bool fill_rows(void *context, power_total *total) {
    response_table *result = context;
    const size_t rows = result->average.rows;
    if (!require_sound(result, &total->sums[CROSS_XX], 0) ||
        !require_sound(result, &total->sums[CROSS_YY], 1)) {
        return false;
    }
    result->values = arena_allocate(result->input->limits, rows, sizeof(double[COLUMNS]));
    if (result->values == NULL) {
        return false;
    }
    for (size_t row = 0; row < rows; row++) {
        fill_row(result, total->sums, row);
    }
    warn_of_doubts(result, total->frames);
    return true;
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
    response_table result = {.average = {.default_size = DEFAULT_SIZE, .is_cross = true}};
    welch *average = &result.average;
    if (!call_check_picture_options(call) || !pair_open(call, false, &result.both)) {
        return NULL;
    }
    result.input = pair_join(&result.both);
    const bool well = result.input != NULL && welch_read_options(average, call, result.input) &&
                      welch_plan(average) &&
                      pair_check_count(&result.both, average->fold.signals) &&
                      welch_choose_rows(average) && welch_run(average, fill_rows, &result);
    welch_release(average);
    return well ? make_table(&result) : NULL;
}

static bool show_response(invocation *call) {
    stream *table = open_response(call);
    return table != NULL && plot_stream(call, table, "Transfer function");
}

const op transfer_op = {
    .name = "transfer",
    .summary = "gain, phase and coherence from a stimulus to a response",
    .description = "The response from the stimulus X to Y, averaged over hann-windowed frames of\n"
                   "8192 samples that overlap by half. A coherence well below 1 marks a frequency\n"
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
