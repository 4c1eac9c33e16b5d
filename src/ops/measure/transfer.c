#include "ops/measure/transfer.h"

#include <math.h>
#include <stdlib.h>

#include "ops/measure/transfer_sums.h"
#include "ops/old/deliver.h"
#include "ops/old/table_write.h"
#include "ops/picture/captions.h"
#include "picture/bode.h"

enum { FREQUENCY, GAIN, PHASE, COHERENCE, COLUMNS };
enum { FEW_FRAMES = 4 };

static const double LEAST_EXPLAINED = 0.5;

/* The bins in rising order, of which `rows` from `first` on are kept. */
typedef struct {
    welch average;
    transfer_sums found;
    ptrdiff_t first;
    size_t rows;
    double *values;             /* (COLUMNS, rows) */
    double response, explained; /* the power of Y, and what of it comes from X */
} response_table;

static bool choose_rows(response_table *result, const welch_options *options, report *problems) {
    const welch *average = &result->average;
    const ptrdiff_t lowest = average->range.two_sided ? -(ptrdiff_t)(average->size / 2) : 0;
    for (ptrdiff_t bin = lowest + (ptrdiff_t)average->bins; bin-- > lowest;) {
        if (welch_keeps(average, options, welch_frequency(average, (double)bin))) {
            result->first = bin;
            result->rows++;
        }
    }
    if (result->rows == 0) {
        return report_fail(problems,
                           "no bin lies between --fmin and --fmax: they are %g apart; raise --size",
                           average->range.rate / (double)average->size);
    }
    result->values = calloc(result->rows, COLUMNS * sizeof(double));
    return result->values != NULL || report_no_memory(problems);
}

/* A bin in which either signal has nothing gets the least gain, and no phase or coherence. */
static void fill_row(response_table *result, size_t row) {
    const scaled_sums *sums = result->found.sums;
    const ptrdiff_t place = result->first + (ptrdiff_t)row;
    const size_t bin = (size_t)(place < 0 ? place + (ptrdiff_t)result->average.bins : place);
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
    cell[FREQUENCY * result->rows] = welch_frequency(&result->average, (double)place);
    cell[GAIN * result->rows] = cross > 0 ? 20 * scaling_log10(gain, exponent) : decibels(0, 0, 20);
    cell[PHASE * result->rows] = cross > 0 ? atan2(im, re) * (180 / M_PI) : 0;
    cell[COHERENCE * result->rows] = fmin(coherence, 1);
    if (place < -1 || place > 1) { /* any two offsets are coherent */
        result->response += yy;
        result->explained += yy * coherence;
    }
}

static bool require_sound(const response_table *result, const pair *both, size_t operand) {
    const scaled_sums *power = &result->found.sums[operand == 0 ? CROSS_XX : CROSS_YY];
    for (size_t bin = 0; bin < power->count; bin++) {
        if (power->values[bin] > 0) {
            return true;
        }
    }
    return report_fail(both->inputs[0]->limits->report, "%s: the %s is silent",
                       pair_name(both, operand), operand == 0 ? "stimulus" : "response");
}

static void warn_of_doubts(const response_table *result, const char *name, report *problems) {
    const size_t frames = result->found.frames;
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

static bool draw(const response_table *result, const stream *input,
                 const transfer_options *options) {
    const resources *limits = input->limits;
    if (options->frequency_scale != AXIS_LINEAR && result->values[0] < 0) {
        return report_fail(limits->report,
                           "%s: negative frequencies need --freq-scale linear, or --fmin 0",
                           input->name);
    }
    const bode_plot plot = {caption_frequency(input, options->frequency_scale, 0, 0),
                            options->gains, result->rows, result->values};
    return bode_write(&plot, options->plot, limits);
}

static bool measure_response(response_table *result, const pair *both, stream *input,
                             const welch_options *options) {
    report *problems = input->limits->report;
    if (!welch_plan(&result->average, input, options) ||
        !pair_check_count(both, result->average.signals) ||
        !choose_rows(result, options, problems) ||
        !transfer_sums_gather(&result->average, input, &result->found) ||
        !require_sound(result, both, 0) || !require_sound(result, both, 1)) {
        return false;
    }
    for (size_t row = 0; row < result->rows; row++) {
        fill_row(result, row);
    }
    warn_of_doubts(result, pair_name(both, 1), problems);
    return true;
}

bool transfer_run(const pair *both, const transfer_options *options, const destination *target) {
    static const char *const names[] = {"frequency", "gain_db", "phase_deg", "coherence"};
    stream *joined = NULL;
    if (both->inputs[1] != NULL && !pair_join(both, &joined)) {
        return false;
    }
    stream *input = joined != NULL ? joined : both->inputs[0];
    response_table result = {0};
    bool well = measure_response(&result, both, input, &options->average);
    const table_spec spec = {.columns = COLUMNS, .rows = result.rows, .names = names};
    well =
        well && (options->plot != NULL ? draw(&result, input, options)
                                       : table_write(&spec, result.values, target, input->limits));
    free(result.values);
    free(result.found.memory);
    welch_release(&result.average);
    stream_close(joined);
    return well;
}
