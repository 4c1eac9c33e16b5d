#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/time_unit.h"
#include "ops/analysis/uneven.h"
#include "ops/every.h"
#include "ops/table.h"

typedef struct {
    peaks_request request;
    time_unit period; /* of a further column; TIME_UNSTATED for none */
} peaks_options;

static const choice periods[] = {{"s", TIME_S},     {"min", TIME_MIN},   {"h", TIME_H},
                                 {"day", TIME_DAY}, {"year", TIME_YEAR}, {0}};
static const option_row option_rows[] = {
    {POSITIVE("count", "K", VALUE_COUNT, peaks_options, request.count,
              "the number of peaks (default 10)"),
     .letters = "k"},
    {POSITIVE("spacing", "HZ", VALUE_FREQUENCY, peaks_options, request.spacing,
              "keep the listed peaks that far apart")},
    {FLAG("each", peaks_options, request.each, "list the peaks of each signal apart")},
    {CHOICE("period", periods, peaks_options, period, "add the period, in this unit")},
};

enum { SIGNAL, FREQUENCY, AMPLITUDE, LEVEL, PERIOD, COLUMNS };
static const char *const column_names[COLUMNS] = {"signal", "frequency", "amplitude", "db",
                                                  "period"};

enum { DEFAULT_SIZE = 65536 };

static double cell_value(const peaks_options *options, const listed_peak *row, size_t column) {
    switch (column) {
    case SIGNAL:
        return (double)row->signal + 1;
    case FREQUENCY:
        return row->frequency;
    case AMPLITUDE:
        return row->amplitude;
    case LEVEL:
        return decibels(row->amplitude, 0, 20);
    default:
        return 1 / fabs(row->frequency) / time_unit_seconds(options->period);
    }
}

static const char *period_unit(time_unit unit) {
    const choice *each = periods;
    while (each->name != NULL && each->value != (int)unit) {
        each++;
    }
    return each->name;
}

/* Gives their count. The signal comes first or last, and only where the user can tell which. */
static size_t choose_columns(const peaks_options *options, const stream *input, bool has_names,
                             size_t columns[COLUMNS]) {
    const file_format *format = input->origin.format;
    const bool is_table = format != NULL && format_is_text(format);
    size_t count = 0;
    for (size_t column = options->request.each ? SIGNAL : FREQUENCY;
         column < (options->period != TIME_UNSTATED ? COLUMNS : PERIOD); column++) {
        columns[count++] = column;
    }
    if (!options->request.each && signals_count(&input->layout) > 1 && (has_names || is_table)) {
        columns[count++] = SIGNAL;
    }
    return count;
}

static stream *make_table(const peaks_options *options, const stream *input, const band *range,
                          const peak_list *list) {
    const char *const all_units[COLUMNS] = {[FREQUENCY] = range->unit,
                                            [AMPLITUDE] = signals_common_unit(input),
                                            [LEVEL] = "dB",
                                            [PERIOD] = period_unit(options->period)};
    const char *const *words = NULL;
    const char **names = (const char **)arena_allocate(input->limits, COLUMNS, sizeof *names);
    double *values = arena_allocate(input->limits, list->count, sizeof(double[COLUMNS]));
    if (names == NULL || values == NULL || !table_signal_names(input, &words)) {
        return NULL;
    }
    size_t columns[COLUMNS];
    const char *units[COLUMNS];
    const size_t count = choose_columns(options, input, words != NULL, columns);
    for (size_t i = 0; i < count; i++) {
        names[i] = column_names[columns[i]];
        units[i] = all_units[columns[i]];
        for (size_t row = 0; row < list->count; row++) {
            values[i * list->count + row] = cell_value(options, &list->rows[row], columns[i]);
        }
    }
    const table_spec spec = {.columns = count,
                             .rows = list->count,
                             .names = names,
                             .has_key = true,
                             .units = units,
                             .words = options->request.each ? words : NULL};
    stream *table = table_of(input, &spec, values);
    if (table != NULL && columns[count - 1] == SIGNAL && words != NULL) {
        table->labels.axes[0].coded =
            (coded_place){column_names[SIGNAL], words, signals_count(&input->layout)};
    }
    return table;
}

static bool check_period(const peaks_options *options, const band *range, const stream *input) {
    return options->period == TIME_UNSTATED || band_require_hertz(range, input, "--period");
}

static bool search_frames(const invocation *call, stream *input, band *range, peak_list *list) {
    const peaks_options *options = call->options;
    welch average = {.frames.window = "kaiser:20",
                     .default_size = DEFAULT_SIZE,
                     .wanted_bins = WELCH_BAND_BINS,
                     .counts_all = true,
                     .is_for_tones = true};
    if (!welch_read_options(&average, call, input) ||
        !check_period(options, &average.range, input)) {
        return false;
    }
    /* Slow tones are fitted to an outline. Frames of the user's choice are taken as they are. */
    average.keeps_outlines = option_given_among(call->values, "window hop") == NULL &&
                             (average.frames.size == 0 || average.frames.size == SIZE_MAX);
    const bool well = peaks_measure(&average, &options->request, list);
    *range = average.range;
    welch_release(&average);
    return well;
}

static stream *open_peaks(invocation *call) {
    const peaks_options *options = call->options;
    uneven *fit = NULL;
    stream *input = uneven_open(call, call->inputs[0], &fit);
    if (input == NULL) {
        return NULL;
    }
    band range = fit != NULL ? fit->range : (band){0};
    peak_list list = {0};
    const bool well = fit == NULL ? search_frames(call, input, &range, &list)
                                  : check_period(options, &range, input) &&
                                        uneven_peaks(fit, &options->request,
                                                     given(call, &options->request.count), &list);
    stream *table = well && band_warn_of_no_rate(&range, input)
                        ? make_table(options, input, &range, &list)
                        : NULL;
    if (table != NULL && list.is_outweighed) {
        report_warn(call->limits.report,
                    "%s: a drift, or something else too slow to be a tone, outweighs every tone "
                    "and is not listed",
                    input->name);
    }
    free(list.rows);
    return table;
}

const op peaks_op = {
    .name = "peaks",
    .summary = "frequencies and levels of the strongest tones",
    .description = "Lists the local maxima of the amplitude spectrum, strongest first, placed\n"
                   "between the bins. The size is 65536 or the whole signal, and the window\n"
                   "kaiser:20. The mean of a real signal is not listed. A clean tone needs 0.8\n"
                   "periods. A burst has the amplitude of a steady tone with the same energy.",
    .examples = EXAMPLES("fftk peaks music.wav -k 4", "fftk peaks scope.csv --each -k 1 --period s",
                         "fftk peaks scope.csv --column 2 --fmin 40 --fmax 70 -k 1 --json"),
    .operands = {"INPUT"},
    .joins_inputs = true,
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_TABLE,
    .options = &(const option_set)OPTION_SET(option_rows, peaks_options, .request.count = 10),
    .shared = SHARED(EVERY_OPTION, WELCH_OPTIONS(NULL, NULL)),
    .open = open_peaks,
};
