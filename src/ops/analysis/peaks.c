#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "base/time_unit.h"
#include "ops/analysis/welch.h"
#include "ops/table.h"
#include "signal/peak_finder.h"
#include "signal/slow_tones.h"

typedef struct {
    size_t count;
    bool each;        /* a list for each signal, in place of one for all */
    time_unit period; /* of a last column; TIME_UNSTATED for none */
} peaks_options;

static const choice periods[] = {{"s", TIME_S},     {"min", TIME_MIN},   {"h", TIME_H},
                                 {"day", TIME_DAY}, {"year", TIME_YEAR}, {0}};
static const option_row option_rows[] = {
    {POSITIVE("count", "K", VALUE_COUNT, peaks_options, count, "the number of peaks (default 10)"),
     .letters = "k"},
    {FLAG("each", peaks_options, each, "list the peaks of each signal apart")},
    {CHOICE("period", periods, peaks_options, period, "add the period, in this unit")},
};

enum { SIGNAL, FREQUENCY, AMPLITUDE, LEVEL, PERIOD, COLUMNS };
static const char *const column_names[COLUMNS] = {"signal", "frequency", "amplitude", "db",
                                                  "period"};

enum {
    DEFAULT_SIZE = 65536,
    SLOW_BINS = 8,    /* the default window spreads an offset over nearly this many */
    FITTED_BINS = 11, /* slow tones are fitted with their neighbours */
};

/* In bins: a window's peak this near to a slow tone is that tone, or what is left of it. */
static const double SAME_TONE = 2;
static const double AGREEMENT = 1e-3;

typedef struct {
    size_t signal;
    peak tone;
} listed_peak;

typedef struct {
    const peaks_options *options;
    const stream *input;
    welch average;
    main_lobe lobe;
    double *greatest; /* magnitudes, of the signals since the last list */
    peak *found;      /* room for all the peaks of one list */
    peak slow[MOST_SLOW_TONES];
    size_t slow_count;
    listed_peak *rows;
    size_t row_count;
} peaks_job;

/* Of several signals that have the same tone, the strongest stands for all. */
static void keep_slow(peaks_job *job, peak tone) {
    const double period = (double)job->average.size / (double)signals_length(&job->input->layout);
    for (size_t i = 0; i < job->slow_count; i++) {
        if (fabs(job->slow[i].bin - tone.bin) < period / 2) {
            job->slow[i] = tone.amplitude > job->slow[i].amplitude ? tone : job->slow[i];
            return;
        }
    }
    if (job->slow_count < MOST_SLOW_TONES) {
        job->slow[job->slow_count++] = tone;
    } else if (tone.amplitude > job->slow[MOST_SLOW_TONES - 1].amplitude) {
        job->slow[MOST_SLOW_TONES - 1] = tone;
    }
}

static bool find_slow(peaks_job *job, power_total *total) {
    const double size = (double)job->average.size;
    const double fast = welch_mean_square(&job->average, total->sums->values, FITTED_BINS);
    const slow_search search = {signals_length(&job->input->layout), FITTED_BINS / size,
                                ldexp(sqrt(fast), total->sums->exponent / 2),
                                job->average.fold.detrend == DETREND_LINEAR};
    slow_tone tones[MOST_SLOW_TONES];
    size_t count = 0;
    if (!slow_tones_find(&total->shape, &search, job->input->limits->report, tones, &count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (tones[i].frequency * size < SLOW_BINS) {
            keep_slow(job, (peak){tones[i].frequency * size, tones[i].amplitude});
            peaks_sort(job->slow, job->slow_count);
        }
    }
    return true;
}

/* Where the window has found a slow tone well, its figures stand. Returns the new count. */
static size_t merge_slow(peaks_job *job, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const peak seen = job->found[i];
        bool is_apart = true;
        for (peak *slow = job->slow; slow < job->slow + job->slow_count; slow++) {
            is_apart = is_apart && fabs(seen.bin - slow->bin) >= SAME_TONE;
            *slow = fabs(seen.bin / slow->bin - 1) < AGREEMENT &&
                            fabs(seen.amplitude / slow->amplitude - 1) < 10 * AGREEMENT
                        ? seen
                        : *slow;
        }
        job->found[kept] = seen;
        kept += is_apart;
    }
    memcpy(job->found + kept, job->slow, job->slow_count * sizeof *job->slow);
    return kept + job->slow_count;
}

static void list_peaks(peaks_job *job, size_t signal) {
    const welch *average = &job->average;
    const peak_search search = {job->greatest, average->size, average->range.two_sided, &job->lobe};
    const size_t count = merge_slow(job, peaks_find(&search, job->found));
    peaks_sort(job->found, count);
    for (size_t i = 0, kept = 0; i < count && kept < job->options->count; i++) {
        const double frequency = welch_frequency(average, job->found[i].bin);
        if (welch_keeps(average, frequency)) {
            job->rows[job->row_count++] = (listed_peak){signal, job->found[i]};
            kept++;
        }
    }
    memset(job->greatest, 0, average->fold.bins * sizeof *job->greatest);
    job->slow_count = 0;
}

/* Of several signals, the greatest in each bin. A signal that is not finite has no say. */
static bool take_signal(void *context, power_total *total) {
    peaks_job *job = context;
    const int exponent = total->sums->exponent / 2;
    const double window_sum = fabs(analyser_describe(job->average.fold.engine)->window_sum);
    for (size_t bin = 0; bin < job->average.fold.bins; bin++) {
        const double scaled = sqrt(total->sums->values[bin]) / window_sum;
        const double magnitude = exponent == 0 ? scaled : ldexp(scaled, exponent);
        job->greatest[bin] =
            isfinite(magnitude) && magnitude > job->greatest[bin] ? magnitude : job->greatest[bin];
    }
    if (total->shape.capacity > 0 && !find_slow(job, total)) {
        return false;
    }
    if (job->options->each || total->signal + 1 == job->average.fold.signals) {
        list_peaks(job, total->signal);
    }
    return true;
}

static double cell_value(const peaks_job *job, const listed_peak *row, size_t column) {
    const double frequency = welch_frequency(&job->average, row->tone.bin);
    switch (column) {
    case SIGNAL:
        return (double)row->signal + 1;
    case FREQUENCY:
        return frequency;
    case AMPLITUDE:
        return row->tone.amplitude;
    case LEVEL:
        return decibels(row->tone.amplitude, 0, 20);
    default:
        return 1 / fabs(frequency) / time_unit_seconds(job->options->period);
    }
}

static const char *period_unit(time_unit unit) {
    const choice *each = periods;
    while (each->name != NULL && each->value != (int)unit) {
        each++;
    }
    return each->name;
}

static stream *make_table(const peaks_job *job) {
    const peaks_options *options = job->options;
    const size_t first = options->each ? SIGNAL : FREQUENCY;
    const char *const units[COLUMNS] = {[FREQUENCY] = job->average.range.unit,
                                        [AMPLITUDE] = signals_common_unit(job->input),
                                        [LEVEL] = "dB",
                                        [PERIOD] = period_unit(options->period)};
    const table_spec spec = {.columns =
                                 (options->period != TIME_UNSTATED ? COLUMNS : PERIOD) - first,
                             .rows = job->row_count,
                             .names = column_names + first,
                             .has_key = true,
                             .units = units + first,
                             .words = options->each ? signals_names(job->input) : NULL};
    double *values = arena_allocate(job->input->limits, spec.rows, spec.columns * sizeof *values);
    for (size_t i = 0; values != NULL && i < spec.columns * spec.rows; i++) {
        values[i] = cell_value(job, &job->rows[i % spec.rows], first + i / spec.rows);
    }
    return values == NULL ? NULL : table_of(job->input, &spec, values);
}

static bool make_room(peaks_job *job) {
    const welch *average = &job->average;
    const resources *limits = job->input->limits;
    const size_t most = peaks_most(average->fold.bins) + MOST_SLOW_TONES;
    const size_t lists = job->options->each ? average->fold.signals : 1;
    const size_t rows = size_mul(size_min(job->options->count, most), lists);
    if (job->options->each &&
        !budget_require(limits, size_mul(rows, sizeof *job->rows + 2 * sizeof(double[COLUMNS])),
                        "a list of %zu peaks", rows)) {
        return false;
    }
    job->greatest = arena_allocate(limits, average->fold.bins, sizeof *job->greatest);
    job->found = arena_allocate(limits, most, sizeof *job->found);
    job->rows = arena_allocate(limits, rows, sizeof *job->rows);
    return (job->greatest != NULL && job->found != NULL && job->rows != NULL &&
            main_lobe_measure(&job->lobe, &average->taper, average->size)) ||
           report_no_memory(limits->report);
}

static stream *open_peaks(invocation *call) {
    stream *input = call_input(call, 0);
    peaks_job job = {.options = call->options,
                     .input = input,
                     .average = {.frames.window = "kaiser:20",
                                 .default_size = DEFAULT_SIZE,
                                 .counts_all = true}};
    welch *average = &job.average;
    if (input == NULL || !welch_read_options(average, call, input) ||
        (job.options->period != TIME_UNSTATED &&
         !band_require_hertz(&average->range, input, "--period"))) {
        return NULL;
    }
    /* Slow tones are fitted to an outline. Frames of the user's choice are taken as they are. */
    average->keeps_outlines = option_given_among(call->values, "window hop") == NULL &&
                              (average->frames.size == 0 || average->frames.size == SIZE_MAX);
    stream *table = welch_plan(average) && make_room(&job) &&
                            welch_run(average, take_signal, &job) &&
                            band_warn_of_no_rate(&average->range, input)
                        ? make_table(&job)
                        : NULL;
    welch_release(average);
    return table;
}

const op peaks_op = {
    .name = "peaks",
    .summary = "frequencies and levels of the strongest tones",
    .description = "Lists the local maxima of the amplitude spectrum, strongest first, placed\n"
                   "between the bins. The size is 65536 or the whole signal, and the window\n"
                   "kaiser:20. The mean of a real signal is not listed. A tone needs 2.5 periods.",
    .examples = EXAMPLES("fftk peaks music.wav -k 4", "fftk peaks scope.csv --each -k 1 --period s",
                         "fftk peaks scope.csv --column 2 --fmin 40 --fmax 70 -k 1 --json"),
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_TABLE,
    .options = &(const option_set)OPTION_SET(option_rows, peaks_options, .count = 10),
    .shared = SHARED(WELCH_OPTIONS(NULL, NULL)),
    .open = open_peaks,
};
