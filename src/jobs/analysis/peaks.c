#include "jobs/analysis/peaks.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "jobs/run/table.h"
#include "signal/peak_finder.h"

enum { FREQUENCY, AMPLITUDE, LEVEL, COLUMNS };
static const char *const column_names[COLUMNS] = {"frequency", "amplitude", "db"};

typedef struct {
    size_t bins;
    double window_sum;
    double *greatest; /* magnitudes */
} envelope;

/* Of several signals, the greatest in each bin. A signal that is not finite has no say. */
static bool take_greatest(void *context, const welch_result *result) {
    envelope *all = context;
    for (size_t bin = 0; bin < all->bins; bin++) {
        const double magnitude = sqrt(result->power[bin]) / all->window_sum;
        all->greatest[bin] =
            fmax(all->greatest[bin], isfinite(magnitude) ? ldexp(magnitude, result->exponent) : 0);
    }
    return true;
}

/* Leaves the wanted peaks at the front. */
static size_t keep_wanted(const welch *average, const peaks_options *options, peak *peaks,
                          size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count && kept < options->count; i++) {
        if (welch_keeps(average, &options->average, welch_frequency(average, peaks[i].bin))) {
            peaks[kept++] = peaks[i];
        }
    }
    return kept;
}

static bool write_peaks(const welch *average, const peak *peaks, size_t rows,
                        const destination *target, const resources *limits) {
    double *values = calloc(size_max(rows, 1), COLUMNS * sizeof *values);
    if (values == NULL) {
        return report_no_memory(limits->report);
    }
    for (size_t row = 0; row < rows; row++) {
        values[FREQUENCY * rows + row] = welch_frequency(average, peaks[row].bin);
        values[AMPLITUDE * rows + row] = peaks[row].amplitude;
        values[LEVEL * rows + row] = decibels(peaks[row].amplitude, 0, 20);
    }
    const bool well =
        table_write(&(table_spec){COLUMNS, rows, column_names, NULL}, values, target, limits);
    free(values);
    return well;
}

static bool search_spectrum(welch *average, const source *input, peak **peaks, size_t *count) {
    report *problems = source_limits(input)->report;
    envelope all = {average->bins, fabs(analyser_describe(average->engine)->window_sum),
                    calloc(average->bins, sizeof(double))};
    bool well = (all.greatest != NULL || report_no_memory(problems)) &&
                welch_run(average, take_greatest, &all);
    const peak_search search = {all.greatest, average->size, average->range.two_sided,
                                &average->taper};
    well = well && peaks_find(&search, problems, peaks, count);
    free(all.greatest);
    return well;
}

bool peaks_run(source *input, const peaks_options *options, const destination *target) {
    welch average = {0};
    peak *peaks = NULL;
    size_t count = 0;
    const bool well = welch_plan(&average, input, &options->average) &&
                      search_spectrum(&average, input, &peaks, &count) &&
                      write_peaks(&average, peaks, keep_wanted(&average, options, peaks, count),
                                  target, source_limits(input));
    free(peaks);
    welch_release(&average);
    return well;
}
