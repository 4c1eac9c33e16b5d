#include "ops/analysis/peaks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/signals.h"
#include "ops/old/deliver.h"
#include "ops/old/table_write.h"
#include "signal/peak_finder.h"
#include "signal/slow_tones.h"

enum { SIGNAL, FREQUENCY, AMPLITUDE, LEVEL, PERIOD, COLUMNS };
static const char *const column_names[COLUMNS] = {"signal", "frequency", "amplitude", "db",
                                                  "period"};

enum {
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
    const resources *limits;
    const stream *info;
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
    const double period = (double)job->average.size / (double)signals_length(&job->info->layout);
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

static bool find_slow(peaks_job *job, const welch_result *result) {
    const double size = (double)job->average.size;
    const double fast = welch_mean_square(&job->average, result->power, FITTED_BINS);
    const slow_search search = {signals_length(&job->info->layout), FITTED_BINS / size,
                                ldexp(sqrt(fast), result->exponent),
                                job->options->average.detrend == DETREND_LINEAR};
    slow_tone tones[MOST_SLOW_TONES];
    size_t count = 0;
    if (!slow_tones_find(result->shape, &search, job->limits->report, tones, &count)) {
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
        if (welch_keeps(average, &job->options->average, frequency)) {
            job->rows[job->row_count++] = (listed_peak){signal, job->found[i]};
            kept++;
        }
    }
    memset(job->greatest, 0, average->bins * sizeof *job->greatest);
    job->slow_count = 0;
}

/* Of several signals, the greatest in each bin. A signal that is not finite has no say. */
static bool take_signal(void *context, const welch_result *result) {
    peaks_job *job = context;
    const double window_sum = fabs(analyser_describe(job->average.engine)->window_sum);
    for (size_t bin = 0; bin < job->average.bins; bin++) {
        const double scaled = sqrt(result->power[bin]) / window_sum;
        const double magnitude = result->exponent == 0 ? scaled : ldexp(scaled, result->exponent);
        job->greatest[bin] =
            isfinite(magnitude) && magnitude > job->greatest[bin] ? magnitude : job->greatest[bin];
    }
    if (result->shape != NULL && !find_slow(job, result)) {
        return false;
    }
    if (job->options->each || result->signal + 1 == job->average.signals) {
        list_peaks(job, result->signal);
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

static bool write_peaks(const peaks_job *job, const destination *target) {
    const size_t first = job->options->each ? SIGNAL : FREQUENCY;
    const size_t end = job->options->period != TIME_UNSTATED ? COLUMNS : PERIOD;
    const table_spec spec = {end - first, job->row_count, column_names + first,
                             .words = job->options->each ? signals_names(job->info) : NULL};
    double *values = calloc(size_max(spec.rows, 1), spec.columns * sizeof *values);
    if (values == NULL) {
        return report_no_memory(job->limits->report);
    }
    for (size_t column = 0; column < spec.columns; column++) {
        for (size_t row = 0; row < spec.rows; row++) {
            values[column * spec.rows + row] = cell_value(job, &job->rows[row], first + column);
        }
    }
    const bool well = table_write(&spec, values, target, job->limits);
    free(values);
    return well;
}

static bool make_room(peaks_job *job) {
    const welch *average = &job->average;
    const size_t most = peaks_most(average->bins) + MOST_SLOW_TONES;
    const size_t rows =
        size_mul(size_min(job->options->count, most), job->options->each ? average->signals : 1);
    if (job->options->each &&
        !budget_require(job->limits, size_mul(rows, sizeof *job->rows + COLUMNS * sizeof(double)),
                        "a list of %zu peaks", rows)) {
        return false;
    }
    job->greatest = calloc(average->bins, sizeof *job->greatest);
    job->found = calloc(most, sizeof *job->found);
    job->rows = calloc(size_max(rows, 1), sizeof *job->rows);
    return (job->greatest != NULL && job->found != NULL && job->rows != NULL &&
            main_lobe_measure(&job->lobe, &average->taper, average->size)) ||
           report_no_memory(job->limits->report);
}

bool peaks_run(stream *input, const peaks_options *options, const destination *target) {
    peaks_job job = {.options = options, .limits = input->limits, .info = input};
    if (options->period != TIME_UNSTATED && signals_rate(job.info) == 0) {
        return report_fail(job.limits->report, "%s: --period needs the sample rate; give --rate",
                           job.info->name);
    }
    const bool well = welch_plan(&job.average, input, &options->average) && make_room(&job) &&
                      welch_run(&job.average, take_signal, &job) && write_peaks(&job, target);
    if (well) {
        band_warn_of_no_rate(job.info, job.limits->report);
    }
    free(job.greatest);
    free(job.found);
    free(job.rows);
    welch_release(&job.average);
    return well;
}
