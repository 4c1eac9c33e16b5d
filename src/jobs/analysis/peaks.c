#include "jobs/analysis/peaks.h"

#include <cJSON.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "io/files/output.h"
#include "jobs/analysis/table_output.h"
#include "signal/peak_finder.h"

enum { FREQUENCY, AMPLITUDE, LEVEL, COLUMNS };
static const char *const column_names[COLUMNS] = {"frequency", "amplitude", "db"};

/* Of several signals, the greatest in each bin. A signal that is not finite has no say. */
static double *greatest_magnitudes(const welch *average, report *problems) {
    const double window_sum = fabs(analyser_describe(average->frames.engine)->window_sum);
    double *magnitudes = calloc(average->bins, sizeof *magnitudes);
    bool finite = true;
    for (size_t bin = 0; magnitudes != NULL && bin < average->bins; bin++) {
        for (size_t signal = 0; signal < average->signals; signal++) {
            const double power = average->power[signal * average->bins + bin];
            finite = finite && isfinite(power);
            magnitudes[bin] = fmax(magnitudes[bin], isfinite(power) ? power : 0);
        }
        magnitudes[bin] = sqrt(magnitudes[bin]) / window_sum;
    }
    if (!finite) {
        report_warn(problems, "%s: a signal with a NaN or an infinity has no peaks",
                    average->frames.reader.name);
    }
    return magnitudes;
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

/* The caller frees the text with cJSON_free. */
static char *json_text(const double *table, size_t rows) {
    cJSON *list = cJSON_CreateArray();
    bool well = list != NULL;
    for (size_t row = 0; well && row < rows; row++) {
        cJSON *entry = cJSON_CreateObject();
        well = cJSON_AddItemToArray(list, entry);
        for (size_t column = 0; well && column < COLUMNS; column++) {
            well = cJSON_AddNumberToObject(entry, column_names[column],
                                           table[column * rows + row]) != NULL;
        }
    }
    char *text = well ? cJSON_Print(list) : NULL;
    cJSON_Delete(list);
    return text;
}

static bool write_json(const double *table, size_t rows, const char *path, report *problems) {
    char *text = json_text(table, rows);
    output_file *file = NULL;
    const bool well = (text != NULL || report_no_memory(problems)) &&
                      output_open(path, problems, &file) &&
                      output_write(file, text, strlen(text)) && output_write(file, "\n", 1);
    cJSON_free(text);
    if (!well) {
        output_abandon(file);
    }
    return well && output_commit(file);
}

static bool write_peaks(const welch *average, const peak *peaks, size_t rows, bool json,
                        const output_target *target, const resources *limits) {
    double *table = calloc(size_max(rows, 1), COLUMNS * sizeof *table);
    if (table == NULL) {
        return report_no_memory(limits->report);
    }
    for (size_t row = 0; row < rows; row++) {
        table[FREQUENCY * rows + row] = welch_frequency(average, peaks[row].bin);
        table[AMPLITUDE * rows + row] = peaks[row].amplitude;
        table[LEVEL * rows + row] = decibels(peaks[row].amplitude, 20);
    }
    const bool well = json ? write_json(table, rows, target->path, limits->report)
                           : table_write(table, COLUMNS, rows, column_names, target, limits);
    free(table);
    return well;
}

static bool search_spectrum(const welch *average, report *problems, peak **peaks, size_t *count) {
    double *magnitudes = greatest_magnitudes(average, problems);
    if (magnitudes == NULL) {
        return report_no_memory(problems);
    }
    const peak_search search = {magnitudes, average->size, average->range.two_sided,
                                &average->frames.taper};
    const bool well = peaks_find(&search, problems, peaks, count);
    free(magnitudes);
    return well;
}

bool peaks_run(source *input, const peaks_options *options, const output_target *target,
               const resources *limits) {
    welch average = {0};
    peak *peaks = NULL;
    size_t count = 0;
    const bool well = welch_run(&average, input, &options->average, limits) &&
                      search_spectrum(&average, limits->report, &peaks, &count) &&
                      write_peaks(&average, peaks, keep_wanted(&average, options, peaks, count),
                                  options->json, target, limits);
    free(peaks);
    welch_release(&average);
    return well;
}
