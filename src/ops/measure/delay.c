/* delay: its options and its table. */
#include <math.h>

#include "ops/every.h"
#include "ops/inputs.h"
#include "ops/measure/delay_search.h"
#include "ops/table.h"

enum { AXIS, SECONDS, SAMPLES, CORRELATION, COLUMNS };

typedef struct {
    bool phat;
    double max_lag;
    axis_list axes;
} delay_options;

static const option_row option_rows[] = {
    {FLAG("phat", delay_options, phat, "give all frequencies the same weight, as echoes call for")},
    {NOT_NEGATIVE("max-lag", "TIME", VALUE_TIME, delay_options, max_lag,
                  "look no further than this, either way")},
    {VALUE("axes", "LIST", VALUE_AXES, delay_options, axes,
           "find a shift along each of these axes, as of two images"),
     .letters = "a"},
};

static stream *tabulate(const delay_operands *operands, const pair *both, const delay_found *found,
                        bool names_axes) {
    static const char *const names[] = {"axis", "seconds", "samples", "correlation"};
    const char *const units[COLUMNS] = {[SECONDS] = both->rate != 0 ? "s" : NULL};
    const size_t rows = operands->axes;
    double values[COLUMNS * LAG_AXES];
    for (size_t row = 0; row < rows; row++) {
        /* Further digits are rounding, and would hide that a delay is whole. */
        const double samples = round(found->lags[operands->listed[row]] * 1e4) / 1e4 + 0.0;
        values[AXIS * rows + row] = (double)operands->numbers[row];
        values[SECONDS * rows + row] = samples / (both->rate != 0 ? both->rate : 1);
        values[SAMPLES * rows + row] = samples;
        values[CORRELATION * rows + row] = found->correlation;
    }
    const size_t first = names_axes ? AXIS : SECONDS;
    const table_spec spec = {.columns = COLUMNS - first,
                             .rows = rows,
                             .names = names + first,
                             .units = units + first,
                             .has_key = names_axes};
    return table_of(both->inputs[0], &spec, values + first * rows);
}

static bool accept(const invocation *call, const pair *both, delay_verdict verdict) {
    const delay_options *options = call->options;
    const char *name = pair_name(both, 0);
    if (verdict != DELAY_CLEAR) {
        report_mark_unanswered(call->limits.report);
    }
    if (verdict == DELAY_UNCLEAR) {
        return call_fail(call,
                         "%s: no delay stands out: the two have little in common%s; correlate "
                         "gives the match at every lag",
                         name, given(call, &options->max_lag) ? " within --max-lag" : "");
    }
    if (verdict == DELAY_DRIFT) {
        return call_fail(call,
                         "%s: no delay stands out: only their slow drifts match, as any two do "
                         "somewhere; --phat looks at the finer detail",
                         name);
    }
    return verdict == DELAY_CLEAR ||
           call_fail(call, "%s: the best match is at the edge of its range; %s", name,
                     verdict == DELAY_AT_LIMIT
                         ? "raise --max-lag"
                         : "the two hardly overlap there, so give a lower --max-lag");
}

/* Under --axes, time may be any axis, or the rate may label none. */
static double rate_of(const invocation *call, const pair *both) {
    double rate = both->rate;
    for (size_t i = 0; rate == 0 && i < 2; i++) {
        rate = labels_sample_rate(&pair_input(both, i)->labels, pair_input(both, i)->layout.rank);
    }
    return rate != 0 ? rate : call_stated_rate(call);
}

static stream *open_delay(invocation *call) {
    const delay_options *options = call->options;
    pair both;
    if (!pair_open(call, false, &both)) {
        return NULL;
    }
    both.rate = rate_of(call, &both);
    const bool is_limited = given(call, &options->max_lag);
    if (is_limited && both.rate == 0) {
        return call_failure(
            call, "--max-lag needs the sample rate; give --rate, or --rate 1 to count samples");
    }
    const double rounding = 1 + 1e-12;
    const delay_request request = {.whitens = options->phat,
                                   .most_lag = is_limited ? options->max_lag * both.rate * rounding
                                                          : INFINITY};
    delay_operands operands;
    delay_found found;
    return delay_operands_find(&both, &options->axes, &operands) &&
                   delay_search(&operands, &request, &found) && accept(call, &both, found.verdict)
               ? tabulate(&operands, &both, &found, options->axes.count > 0)
               : NULL;
}

const op delay_op = {
    .name = "delay",
    .summary = "by how much one signal or image comes later than another",
    .description =
        "The delay of A after B, to a fraction of a sample, and the correlation of their\n"
        "overlap there, which is negative if one is inverted. It is the lag at which\n"
        "that correlation is greatest, if a quarter of the shorter input overlaps. With\n"
        "--axes there is a row for each axis. One input stands for both.",
    .operands = {"A", "B"},
    .takes_one_too = true,
    .selects_all = true,
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_TABLE,
    .options = &(const option_set)OPTION_SET(option_rows, delay_options, 0),
    .shared = SHARED(EVERY_OPTION, RESAMPLE_OPTION, PRECISION_OPTION),
    .examples = EXAMPLES("fftk cast birdsong.wav --start 250ms -o late-start.wav",
                         "fftk delay birdsong.wav late-start.wav --max-lag 1",
                         "fftk delay image.npy image.npy --axes 0,1 --phat --json"),
    .open = open_delay,
};
