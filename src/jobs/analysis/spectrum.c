#include "jobs/analysis/spectrum.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/checked.h"
#include "jobs/picture/captions.h"
#include "jobs/run/table.h"
#include "picture/line_chart.h"

enum { NAME_BYTES = 48, PLOT_DEPTH_DB = 160 };

/* Indexed by the scale and by whether it is in decibels. */
static const struct {
    const char *column, *label, *label_without_rate;
} quantities[][2] = {
    [SPECTRUM_AMPLITUDE] = {{"amplitude", "Amplitude", NULL},
                            {"amplitude_db", "Amplitude (dB)", NULL}},
    [SPECTRUM_POWER] = {{"power", "Power", NULL}, {"power_db", "Power (dB)", NULL}},
    [SPECTRUM_DENSITY] = {{"density", "Power density (1/Hz)", "Power density"},
                          {"density_db", "Power density (dB/Hz)", "Power density (dB)"}},
};

/* The bins in rising order, of which `rows` from `first` on are kept. */
typedef struct {
    size_t negative; /* how many lie below 0 */
    size_t first, rows;
    const welch *average;
    const spectrum_options *options;
    table *file;    /* takes each column as it is made; without one, all are kept */
    double *values; /* (1 + signals, rows), or one column of them */
} spectrum_table;

static double rising_frequency(const spectrum_table *found, size_t place) {
    return welch_frequency(found->average, (double)place - (double)found->negative);
}

static double scaled(const spectrum_table *found, double power, int exponent, size_t bin) {
    const spectrum_options *options = found->options;
    const analyser_info *info = analyser_describe(found->average->engine);
    const double sides = analyser_sides(found->average->engine, bin);
    if (options->scale == SPECTRUM_AMPLITUDE) {
        const double amplitude = sides * sqrt(power) / fabs(info->window_sum);
        return options->db ? decibels(amplitude, exponent, 20) : ldexp(amplitude, exponent);
    }
    const double divisor = options->scale == SPECTRUM_POWER
                               ? info->window_sum * info->window_sum
                               : found->average->range.rate * info->window_energy;
    return options->db ? decibels(sides * power / divisor, 2 * exponent, 10)
                       : ldexp(sides * power / divisor, 2 * exponent);
}

static bool add_column(void *context, const welch_result *result) {
    const spectrum_table *found = context;
    const size_t bins = found->average->bins;
    double *column = found->values + (found->file != NULL ? 0 : (1 + result->signal) * found->rows);
    for (size_t row = 0; row < found->rows; row++) {
        const size_t bin = (found->first + row + bins - found->negative) % bins;
        column[row] = scaled(found, result->power[bin], result->exponent, bin);
    }
    return found->file == NULL || table_add(found->file, column, found->rows);
}

/* Makes room for `columns`, and fills the first with the frequencies. */
static bool choose_rows(spectrum_table *found, size_t columns, const resources *limits) {
    const welch *average = found->average;
    found->negative = average->range.two_sided ? average->size / 2 : 0;
    for (size_t place = average->bins; place-- > 0;) {
        if (welch_keeps(average, &found->options->average, rising_frequency(found, place))) {
            found->first = place;
            found->rows++;
        }
    }
    if (found->rows == 0) {
        return report_fail(limits->report,
                           "no bin lies between --fmin and --fmax: they are %g apart; raise --size",
                           average->range.rate / (double)average->size);
    }
    const size_t bytes = size_mul(columns, found->rows * sizeof(double));
    if (!budget_require(limits, bytes, "a plot of %zu spectra", average->signals)) {
        return false;
    }
    found->values = malloc(bytes);
    for (size_t row = 0; found->values != NULL && row < found->rows; row++) {
        found->values[row] = rising_frequency(found, found->first + row);
    }
    return found->values != NULL || report_no_memory(limits->report);
}

/* Signals keep their own names. Others are named for the quantity, and numbered if several. */
static bool write_table(spectrum_table *found, welch *average, const source_info *info,
                        const destination *target, const resources *limits) {
    const char *quantity = quantities[found->options->scale][found->options->db].column;
    const size_t signals = average->signals;
    const size_t named = format_is_text(target->request.format) ? signals : 0;
    const char **names = calloc(1 + named, sizeof *names);
    char(*numbered)[NAME_BYTES] = calloc(1 + named, sizeof *numbered);
    bool well = (names != NULL && numbered != NULL) || report_no_memory(limits->report);
    if (well) {
        names[0] = "frequency";
        for (size_t column = 1; column <= named; column++) {
            (void)snprintf(numbered[column], NAME_BYTES, "%s_%zu", quantity, column); /* it fits */
            const char *made_up = signals == 1 ? quantity : numbered[column];
            names[column] = info->signal_names != NULL ? info->signal_names[column - 1] : made_up;
        }
        well = table_open(&(table_spec){1 + signals, found->rows, names, NULL}, target, limits,
                          &found->file) &&
               table_add(found->file, found->values, found->rows) &&
               welch_run(average, add_column, found);
        well = table_finish(found->file, well);
    }
    free(numbered);
    free((void *)names);
    return well;
}

static bool draw_table(const spectrum_table *found, size_t signals, const source_info *info,
                       const spectrum_options *options, const resources *limits) {
    const bool has_rate = info->rate != 0;
    const char *label = quantities[options->scale][options->db].label;
    const char *plain_label = quantities[options->scale][options->db].label_without_rate;
    if (options->frequency_scale != AXIS_LINEAR && found->values[0] < 0) {
        return report_fail(limits->report,
                           "%s: this --freq-scale cannot show negative frequencies; give --fmin 0",
                           info->name);
    }
    if (options->frequency_scale == AXIS_MEL && !has_rate) {
        return report_fail(limits->report,
                           "%s: --freq-scale mel needs the sample rate; give --rate", info->name);
    }
    if (signals == 0) {
        return report_fail(limits->report, "%s: the input is empty", info->name);
    }
    const char **numbers =
        signals > 1 ? caption_numbers(&info->layout, info->layout.rank - 1, signals) : NULL;
    if (signals > 1 && numbers == NULL) {
        return report_no_memory(limits->report);
    }
    const line_chart chart = {
        .x_axis = caption_frequency(info, options->frequency_scale, 0, 0),
        .y_axis = {.name = has_rate || plain_label == NULL ? label : plain_label},
        .y_depth = options->db ? PLOT_DEPTH_DB : 0,
        .points = found->rows,
        .lines = signals,
        .x = found->values,
        .y = found->values + found->rows,
        .names = info->signal_names != NULL ? info->signal_names : numbers,
    };
    const bool well = line_chart_write(&chart, options->plot, limits);
    free((void *)numbers);
    return well;
}

bool spectrum_run(source *input, const spectrum_options *options, const destination *target) {
    const source_info *info = source_describe(input);
    const resources *limits = source_limits(input);
    const bool plots = options->plot != NULL;
    welch average = {0};
    spectrum_table found = {.average = &average, .options = options};
    const bool well = welch_plan(&average, input, &options->average) &&
                      choose_rows(&found, 1 + (plots ? average.signals : 0), limits) &&
                      (plots ? welch_run(&average, add_column, &found) &&
                                   draw_table(&found, average.signals, info, options, limits)
                             : write_table(&found, &average, info, target, limits));
    free(found.values);
    welch_release(&average);
    return well;
}
