#include "ops/analysis/spectrum.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/signals.h"
#include "ops/old/deliver.h"
#include "ops/old/table_write.h"
#include "signal/smoothing.h"

enum { NAME_BYTES = 48 };

/* Indexed by the scale and by whether it is in decibels. */
static const char *const quantities[][2] = {
    [SPECTRUM_AMPLITUDE] = {"amplitude", "amplitude_db"},
    [SPECTRUM_POWER] = {"power", "power_db"},
    [SPECTRUM_DENSITY] = {"density", "density_db"},
    [SPECTRUM_GAIN] = {"gain", "gain_db"},
};

/* The bins in rising order, of which `rows` from `first` on are kept. */
typedef struct {
    size_t negative; /* how many lie below 0 */
    size_t first, rows;
    welch average;
    const spectrum_options *options;
    table *file;      /* takes each column as it is made; without one, all are kept */
    double *values;   /* (1 + signals, rows), or one column of them */
    double *smoothed; /* (bins), and as many for scratch; or NULL */
} spectrum_table;

static double rising_frequency(const spectrum_table *found, size_t place) {
    return welch_frequency(&found->average, (double)place - (double)found->negative);
}

static double scaled(const spectrum_table *found, double power, int exponent, size_t bin) {
    const spectrum_options *options = found->options;
    const analyser_info *info = analyser_describe(found->average.engine);
    /* A smoothed bin at half the rate is made of those below it, and so is doubled as they are. */
    const double sides =
        found->smoothed != NULL && bin > 0 ? 2 : analyser_sides(found->average.engine, bin);
    const bool is_power = options->scale == SPECTRUM_POWER || options->scale == SPECTRUM_DENSITY;
    const double value = options->scale == SPECTRUM_GAIN ? sqrt(power)
                         : options->scale == SPECTRUM_AMPLITUDE
                             ? sides * sqrt(power) / fabs(info->window_sum)
                         : options->scale == SPECTRUM_POWER
                             ? sides * power / (info->window_sum * info->window_sum)
                             : sides * power / (found->average.range.rate * info->window_energy);
    exponent *= is_power ? 2 : 1;
    return options->db     ? decibels(value, exponent, is_power ? 10 : 20)
           : exponent == 0 ? value
                           : ldexp(value, exponent);
}

static bool add_column(void *context, const welch_result *result) {
    const spectrum_table *found = context;
    const size_t bins = found->average.bins;
    const double *power = result->power;
    if (found->smoothed != NULL) {
        smooth_by_octaves(found->smoothed, power, bins, found->options->smooth,
                          found->smoothed + bins);
        power = found->smoothed;
    }
    double *column = found->values + (found->file != NULL ? 0 : (1 + result->signal) * found->rows);
    for (size_t row = 0; row < found->rows; row++) {
        const size_t place = found->first + row;
        const size_t bin = place + (place < found->negative ? bins : 0) - found->negative;
        column[row] = scaled(found, power[bin], result->exponent, bin);
    }
    return found->file == NULL || table_add(found->file, column, found->rows);
}

static bool choose_rows(spectrum_table *found, report *problems) {
    const welch *average = &found->average;
    found->negative = average->range.two_sided ? average->size / 2 : 0;
    for (size_t place = average->bins; place-- > 0;) {
        if (welch_keeps(average, &found->options->average, rising_frequency(found, place))) {
            found->first = place;
            found->rows++;
        }
    }
    return found->rows > 0 ||
           report_fail(problems, "no bin lies between --fmin and --fmax: they are %g apart%s",
                       average->range.rate / (double)average->size,
                       found->options->scale == SPECTRUM_GAIN ? "" : "; raise --size");
}

static bool plan(spectrum_table *found, stream *input) {
    report *problems = input->limits->report;
    welch_options options = found->options->average;
    options.warns_of_impulses = found->options->scale != SPECTRUM_GAIN;
    if (found->options->scale == SPECTRUM_GAIN) {
        options.frames.size = SIZE_MAX;
        options.frames.window = "rect";
    }
    if (found->options->smooth != 0 && input->layout.type.is_complex) {
        return report_fail(problems, "%s: --smooth needs a real signal, not %s", input->name,
                           dtype_name(input->layout.type));
    }
    return welch_plan(&found->average, input, &options) && choose_rows(found, problems);
}

/* For `columns`, the first of which it fills with the frequencies. */
static bool make_room(spectrum_table *found, size_t columns, size_t other_bytes,
                      const resources *limits) {
    const size_t bytes = size_mul(columns, found->rows * sizeof(double));
    const size_t smoothing = found->options->smooth != 0 ? 2 * found->average.bins : 0;
    if (!budget_require(limits, size_add(size_add(bytes, other_bytes), smoothing * sizeof(double)),
                        "a %s of %zu spectra", columns > 1 ? "plot" : "table",
                        found->average.signals)) {
        return false;
    }
    found->values = malloc(bytes);
    found->smoothed = smoothing > 0 ? malloc(smoothing * sizeof(double)) : NULL;
    for (size_t row = 0; found->values != NULL && row < found->rows; row++) {
        found->values[row] = rising_frequency(found, found->first + row);
    }
    return (found->values != NULL && (smoothing == 0 || found->smoothed != NULL)) ||
           report_no_memory(limits->report);
}

/* Signals keep their own names. Others are named for the quantity, and numbered if several. */
static bool write_table(spectrum_table *found, const stream *info, const destination *target,
                        const resources *limits) {
    const char *quantity = quantities[found->options->scale][found->options->db];
    welch *average = &found->average;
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
            names[column] = signals_names(info) != NULL ? signals_names(info)[column - 1] : made_up;
        }
        well = table_open(&(table_spec){1 + signals, found->rows, .names = names}, target, limits,
                          &found->file) &&
               table_add(found->file, found->values, found->rows) &&
               welch_run(average, add_column, found);
        well = table_finish(found->file, well);
    }
    free(numbered);
    free((void *)names);
    return well;
}

bool spectrum_run(stream *input, const spectrum_options *options, const destination *target) {
    const resources *limits = input->limits;
    spectrum_table found = {.options = options};
    const bool well = plan(&found, input) && make_room(&found, 1, 0, limits) &&
                      write_table(&found, input, target, limits);
    if (well) {
        band_warn_of_no_rate(input, limits->report);
    }
    free(found.values);
    free(found.smoothed);
    welch_release(&found.average);
    return well;
}

bool spectrum_hold(stream *input, const spectrum_options *options, size_t other_bytes,
                   held_spectra *held) {
    spectrum_table found = {.options = options};
    const bool well = plan(&found, input) &&
                      make_room(&found, 1 + found.average.signals, other_bytes, input->limits) &&
                      welch_run(&found.average, add_column, &found);
    *held = (held_spectra){found.average.signals, found.rows, found.values};
    free(found.smoothed);
    welch_release(&found.average);
    return well;
}
