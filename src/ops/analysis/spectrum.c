#include "ops/analysis/spectrum.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "ops/analysis/welch.h"
#include "ops/picture/captions.h"
#include "ops/picture/picture_options.h"
#include "ops/picture/plot.h"
#include "ops/table.h"
#include "signal/kernels.h"
#include "signal/smoothing.h"

enum { DEFAULT_SIZE = 8192, MOST_FRACTION = 96, PIECE_ROWS = 1 << 16 };

static const choice scales[] = {{"amplitude", SPECTRUM_AMPLITUDE}, {"power", SPECTRUM_POWER},
                                {"density", SPECTRUM_DENSITY},     {"asd", SPECTRUM_ASD},
                                {"gain", SPECTRUM_GAIN},           {0}};
static const option_row option_rows[] = {
    {CHOICE("scale", scales, spectrum_options, scale, "what a bin measures (default amplitude)")},
    {FLAG("db", spectrum_options, db, "write decibels")},
    {POSITIVE("smooth", "1/N", VALUE_FRACTION, spectrum_options, smooth,
              "average over that part of an octave about each frequency"),
     .most = MOST_FRACTION},
    {FLAG("radial", spectrum_options, radial, "sum the power of an image in rings of frequency")},
    {VALUE("axes", "LIST", VALUE_AXES, spectrum_options, axes,
           "the axes of --radial (default: the last two)")},
};

typedef struct {
    const spectrum_options *options;
    welch average;
    bool warns_of_no_rate;
    size_t piece_rows;
    double *column;   /* (piece_rows) of one signal */
    double *smoothed; /* (bins), and as many for scratch; or NULL */
    sink *output;
} spectra;

static bool is_power(spectrum_scale scale) {
    return scale == SPECTRUM_POWER || scale == SPECTRUM_DENSITY;
}

/* What turns the power of a bin with that many sides into the value, or into its square. */
static double gain_of(const spectra *job, double sides) {
    const analyser_info *info = analyser_describe(job->average.fold.engine);
    switch (job->options->scale) {
    case SPECTRUM_GAIN:
        return 1;
    case SPECTRUM_AMPLITUDE:
        return sides * sides / (info->window_sum * info->window_sum);
    case SPECTRUM_POWER:
        return sides / (info->window_sum * info->window_sum);
    default:
        return sides / (job->average.range.rate * info->window_energy);
    }
}

/* The power stands for 2^exponent times as much. A smoothed bin at half the rate is made of those
 * below it, and so is doubled as they are. */
static void scale_rows(const spectra *job, const double *power, int exponent, size_t first,
                       size_t count, double *values) {
    const welch *average = &job->average;
    const bool takes_root = !is_power(job->options->scale);
    const double gains[] = {gain_of(job, 1), gain_of(job, average->range.two_sided ? 1 : 2)};
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const size_t start = welch_bin(average, first);
    const size_t unwrapped = size_min(count, average->fold.bins - start);
    memcpy(values, power + start, unwrapped * sizeof *values);
    memcpy(values + unwrapped, power, (count - unwrapped) * sizeof *values);
    kernels->rescale(values, count, 0, gains[1], 0);
    if (start == 0) {
        values[0] = power[0] * gains[0];
    }
    if (job->smoothed == NULL && 2 * (start + unwrapped - 1) == average->size) {
        values[unwrapped - 1] = power[start + unwrapped - 1] * gains[0];
    }
    if (job->options->db) {
        powers_to_decibels(values, count, exponent);
        return;
    }
    if (takes_root) {
        kernels->roots(values, count);
    }
    if (exponent != 0 && exponent > EXPONENT_OF_SILENCE / 2) {
        kernels->scale(values, values, count, takes_root ? exponent / 2 : exponent);
    }
}

static bool write_column(void *context, power_total *total) {
    const spectra *job = context;
    const size_t bins = total->sums->count;
    const double *power = total->sums->values;
    if (job->smoothed != NULL) {
        smooth_by_octaves(job->smoothed, power, bins, job->options->smooth, job->smoothed + bins);
        power = job->smoothed;
    }
    bool well = true;
    for (size_t row = 0; well && row < job->average.rows; row += job->piece_rows) {
        const size_t count = size_min(job->piece_rows, job->average.rows - row);
        scale_rows(job, power, total->sums->exponent, row, count, job->column);
        well = sink_write(job->output, job->column, count);
    }
    return well;
}

static bool pour_spectra(stream *self, sink *output) {
    spectra *job = self->state;
    job->output = output;
    stream *input = job->average.fold.input;
    const bool well = welch_run(&job->average, write_column, job);
    self->is_spoilt = input->is_spoilt;
    return well && (!job->warns_of_no_rate || band_warn_of_no_rate(&job->average.range, input));
}

static void release_spectra(void *state) {
    spectra *job = state;
    welch_release(&job->average);
    free(job->column);
}

static bool plan(spectra *job, const invocation *call, stream *input) {
    welch *average = &job->average;
    if (!welch_read_options(average, call, input)) {
        return false;
    }
    if (job->options->scale == SPECTRUM_GAIN) {
        if (!call_refuse(call,
                         average->frames.size == SIZE_MAX ? "hop window average"
                                                          : "size hop window average",
                         "does not apply to --scale gain, which takes the whole signal as it is")) {
            return false;
        }
        average->frames.size = SIZE_MAX;
        average->frames.window = "rect";
    }
    if (job->options->smooth != 0 && input->layout.type.is_complex) {
        return stream_fail(input, "--smooth needs a real signal, not %s",
                           dtype_name(input->layout.type));
    }
    if (!welch_plan(average) || !welch_choose_rows(average)) {
        return false;
    }
    const size_t smoothing = job->options->smooth != 0 ? 2 * average->fold.bins : 0;
    job->piece_rows = size_min(average->rows, PIECE_ROWS);
    const size_t bytes = (job->piece_rows + smoothing) * sizeof(double);
    if (!budget_require(&call->limits, bytes, "a table of %zu spectra", average->fold.signals)) {
        return false;
    }
    job->column = malloc(bytes);
    job->smoothed = job->column != NULL && smoothing > 0 ? job->column + job->piece_rows : NULL;
    return job->column != NULL || report_no_memory(call->limits.report);
}

stream *spectrum_of(invocation *call, stream *input, double wanted_bins) {
    static const stream_methods methods = {.pour = pour_spectra, .release = release_spectra};
    stream *self = stream_create(input->name, &call->limits);
    spectra *job = self == NULL ? NULL : stream_wrap(self, &methods, sizeof *job);
    if (job == NULL) {
        return NULL;
    }
    job->options = call->options;
    job->warns_of_no_rate = !format_is_picture(call->format);
    const bool grows = wanted_bins > 0 || option_given_among(call->values, "hop window") == NULL;
    job->average = (welch){.default_size = DEFAULT_SIZE,
                           .wanted_bins = grows ? fmax(wanted_bins, WELCH_BAND_BINS) : 0,
                           .may_pad = wanted_bins > 0,
                           .counts_all = job->options->scale != SPECTRUM_GAIN};
    if (!plan(job, call, input)) {
        return NULL;
    }
    self->layout = (layout){dtype_working(FFTK_DOUBLE, false),
                            ORDER_C,
                            2,
                            {job->average.fold.signals, job->average.rows}};
    self->labels.axes[1] = welch_row_label(&job->average);
    self->access = ACCESS_POURED;
    return self;
}

/* That of the spectrum of a signal in `unit`. It is empty for none, and NULL after a failure. */
static const char *unit_of_spectrum(const invocation *call, const stream *result,
                                    const char *unit) {
    const spectrum_options *options = call->options;
    const char *per = result->labels.axes[1].unit;
    if (options->scale == SPECTRUM_ASD && !options->db && *unit != '\0') {
        return per == NULL
                   ? ""
                   : arena_text(&call->limits,
                                caption_unit_is_compound(per) ? "%s/√(%s)" : "%s/√%s", unit, per);
    }
    if (options->db || *unit == '\0' || !is_power(options->scale)) {
        return options->db ? "dB" : options->scale == SPECTRUM_GAIN ? "" : unit;
    }
    const char *squared =
        arena_text(&call->limits, caption_unit_is_compound(unit) ? "(%s)²" : "%s²", unit);
    if (squared == NULL || options->scale == SPECTRUM_POWER) {
        return squared;
    }
    return per == NULL
               ? ""
               : arena_text(&call->limits, caption_unit_is_compound(per) ? "%s/(%s)" : "%s/%s",
                            squared, per);
}

static bool label_columns(const invocation *call, const stream *input, stream *result) {
    const spectrum_options *options = call->options;
    const size_t signals = result->layout.shape[0];
    const char *quantity =
        arena_text(&call->limits, "%s%s", scales[options->scale].name, options->db ? "_db" : "");
    axis_label *columns = &result->labels.axes[0];
    columns->names = quantity == NULL ? NULL : table_names(input, NULL, 0, quantity);
    const bool has_each = input->layout.rank == 2 && input->labels.axes[0].units != NULL;
    const size_t count = has_each && !options->db ? signals : size_min(signals, 1);
    const char **units = (const char **)arena_allocate(&call->limits, count, sizeof *units);
    bool well = columns->names != NULL && units != NULL;
    for (size_t i = 0; well && i < count; i++) {
        units[i] = unit_of_spectrum(call, result, signals_unit(input, i));
        well = units[i] != NULL;
    }
    columns->units = count > 1 ? units : NULL;
    result->labels.unit = well && count == 1 && *units[0] != '\0' ? units[0] : NULL;
    return well;
}

/* Names are made only for a format that keeps them, since their memory grows with the signals. */
static stream *open_table(invocation *call) {
    if (call->input_count > 1) {
        return call_failure(call, "several inputs go into one plot; write PNG, SVG or PDF, or give "
                                  "--out-dir for a table of each");
    }
    uneven *fit = NULL;
    stream *input =
        call_check_picture_options(call) ? uneven_open(call, call->inputs[0], &fit) : NULL;
    stream *result = input == NULL ? NULL
                     : fit != NULL ? spectrum_fitted(call, fit)
                                   : spectrum_of(call, input, 0);
    const bool keeps_names = format_is_text(call->format) || call->format->holds_labels;
    return result != NULL && (!keeps_names || label_columns(call, input, result)) ? result : NULL;
}

static bool is_radial(const invocation *call) {
    return ((const spectrum_options *)call->options)->radial;
}

static bool refuse_axes(const invocation *call) {
    return call_refuse(call, "axes", "needs --radial; one axis is picked with --axis");
}

static stream *open_spectrum(invocation *call) {
    if (is_radial(call)) {
        return call_check_picture_options(call) ? spectrum_radial(call) : NULL;
    }
    return refuse_axes(call) ? open_table(call) : NULL;
}

static bool show_spectrum(invocation *call) {
    if (!is_radial(call)) {
        return refuse_axes(call) && spectrum_plot(call);
    }
    stream *table = spectrum_radial(call);
    return table != NULL && plot_stream(call, table, "Radial spectrum");
}

const op spectrum_op = {
    .name = "spectrum",
    .summary = "average spectrum, as a table or a plot",
    .description =
        "Welch's average of hann-windowed frames of 8192 samples, or of the whole signal\n"
        "if it is shorter, which overlap by half. A sine of amplitude A at a bin's\n"
        "centre reads A. Writes the frequency, and then a column for each signal.\n"
        "--scale gain is the frequency response of an impulse response. A plot takes\n"
        "several inputs, and frames grow where the band is narrow. Unless the frames are\n"
        "given, every sample counts, also in a burst at either end.",
    .examples =
        EXAMPLES("fftk spectrum scope.csv -n all -o spectrum.csv",
                 "fftk spectrum music.wav --db --freq-scale log -o spectrum.png",
                 "fftk spectrum speech.wav music.wav --db --smooth 1/6 -o both.svg",
                 "fftk envelope speech.wav : spectrum --detrend mean --fmax 30 -o rhythm.png",
                 "fftk spectrum capture.cu8 -r 2.4M --center-freq 100M --scale density -o psd.npy"),
    .operands = {"INPUT"},
    .takes_many = true,
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_SPECTRUM,
    .options = &(const option_set)OPTION_SET(option_rows, spectrum_options, 0),
    .shared = SHARED(WELCH_OPTIONS(NULL, NULL),
                     PICTURE_OPTIONS("freq-scale level-scale max range labels unit")),
    .open = open_spectrum,
    .show = show_spectrum,
};
