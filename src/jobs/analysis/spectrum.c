#include "jobs/analysis/spectrum.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "jobs/analysis/table_output.h"
#include "jobs/picture/captions.h"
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
    double *values; /* (1 + signals, rows) */
} spectrum_table;

static double rising_frequency(const welch *average, const spectrum_table *table, size_t place) {
    return welch_frequency(average, (double)place - (double)table->negative);
}

static double scaled(const welch *average, const spectrum_options *options, size_t signal,
                     size_t bin) {
    const analyser_info *info = analyser_describe(average->frames.engine);
    const double power = average->power[signal * average->bins + bin];
    const double sides = analyser_sides(average->frames.engine, bin);
    if (options->scale == SPECTRUM_AMPLITUDE) {
        const double amplitude = sides * sqrt(power) / fabs(info->window_sum);
        return options->db ? decibels(amplitude, 20) : amplitude;
    }
    const double divisor = options->scale == SPECTRUM_POWER
                               ? info->window_sum * info->window_sum
                               : average->range.rate * info->window_energy;
    return options->db ? decibels(sides * power / divisor, 10) : sides * power / divisor;
}

static bool tabulate(const welch *average, const spectrum_options *options, report *problems,
                     spectrum_table *table) {
    table->negative = average->range.two_sided ? average->size / 2 : 0;
    for (size_t place = average->bins; place-- > 0;) {
        if (welch_keeps(average, &options->average, rising_frequency(average, table, place))) {
            table->first = place;
            table->rows++;
        }
    }
    if (table->rows == 0) {
        return report_fail(problems,
                           "no bin lies between --fmin and --fmax: they are %g apart; raise --size",
                           average->range.rate / (double)average->size);
    }
    table->values = calloc((1 + average->signals) * table->rows, sizeof(double));
    if (table->values == NULL) {
        return report_no_memory(problems);
    }
    for (size_t row = 0; row < table->rows; row++) {
        const size_t place = table->first + row;
        const size_t bin = (place + average->bins - table->negative) % average->bins;
        table->values[row] = rising_frequency(average, table, place);
        for (size_t signal = 0; signal < average->signals; signal++) {
            table->values[(1 + signal) * table->rows + row] = scaled(average, options, signal, bin);
        }
    }
    return true;
}

/* Signals keep their own names. Others are named for the quantity, and numbered if several. */
static bool write_table(const spectrum_table *table, size_t signals, const source_info *info,
                        const char *quantity, const output_target *target,
                        const resources *limits) {
    const char **names = calloc(1 + signals, sizeof *names);
    char(*numbered)[NAME_BYTES] = calloc(1 + signals, sizeof *numbered);
    bool well = (names != NULL && numbered != NULL) || report_no_memory(limits->report);
    if (well) {
        names[0] = "frequency";
        for (size_t column = 1; column <= signals; column++) {
            (void)snprintf(numbered[column], NAME_BYTES, "%s_%zu", quantity, column); /* it fits */
            const char *made_up = signals == 1 ? quantity : numbered[column];
            names[column] = info->signal_names != NULL ? info->signal_names[column - 1] : made_up;
        }
        well = table_write(table->values, 1 + signals, table->rows, names, target, limits);
    }
    free(numbered);
    free((void *)names);
    return well;
}

static bool draw_table(const spectrum_table *table, size_t signals, const source_info *info,
                       const spectrum_options *options, const resources *limits) {
    const bool has_rate = info->rate != 0;
    const char *label = quantities[options->scale][options->db].label;
    const char *plain_label = quantities[options->scale][options->db].label_without_rate;
    if (options->frequency_scale != AXIS_LINEAR && table->values[0] < 0) {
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
        .points = table->rows,
        .lines = signals,
        .x = table->values,
        .y = table->values + table->rows,
        .names = info->signal_names != NULL ? info->signal_names : numbers,
    };
    const bool well = line_chart_write(&chart, options->plot, limits);
    free((void *)numbers);
    return well;
}

bool spectrum_run(source *input, const spectrum_options *options, const output_target *target,
                  const resources *limits) {
    const source_info *info = source_describe(input);
    welch average = {0};
    spectrum_table table = {0};
    const bool well =
        welch_run(&average, input, &options->average, limits) &&
        tabulate(&average, options, limits->report, &table) &&
        (options->plot != NULL
             ? draw_table(&table, average.signals, info, options, limits)
             : write_table(&table, average.signals, info,
                           quantities[options->scale][options->db].column, target, limits));
    free(table.values);
    welch_release(&average);
    return well;
}
