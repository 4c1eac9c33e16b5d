#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/budget.h"
#include "base/checked.h"
#include "data/drain.h"
#include "data/signals.h"
#include "ops/analysis/band.h"
#include "ops/analysis/spectrum.h"
#include "ops/inputs.h"
#include "ops/picture/captions.h"
#include "ops/picture/picture_options.h"
#include "picture/chart.h"

enum {
    DEPTH_DB = 160,
    PIXELS_PER_BIN = 4, /* at most, where the size is ours to choose */
};

/* In bins from its centre, for the default window and for any. */
static const double HANN_LOBE = 1.9;
static const double WIDEST_LOBE = 7;

/* Ratios of amplitudes: an offset this far above the rest is cut off, unless that is its rounding.
 */
static const double TALL_OFFSET = 2;
static const double ROUNDING = 1e7;
static const double HEADROOM = 1.1;

static const struct {
    const char *name;
    measure kind;
} quantities[] = {
    [SPECTRUM_AMPLITUDE] = {"Amplitude", MEASURE_AMPLITUDE},
    [SPECTRUM_POWER] = {"Power", MEASURE_POWER},
    [SPECTRUM_DENSITY] = {"Power density", MEASURE_DENSITY},
    [SPECTRUM_ASD] = {"Amplitude density", MEASURE_AMPLITUDE},
    [SPECTRUM_GAIN] = {"Gain", MEASURE_AMPLITUDE},
};

typedef struct {
    const stream *input;
    size_t signals, rows;
    double center, lobe; /* where an offset lies, and how far from there it shows */
    double *values;      /* (1 + signals, rows), the frequencies first */
} held_spectra;

typedef struct {
    invocation *call;
    picture_request picture;
    held_spectra *held; /* for each input */
    size_t curves, held_bytes;
    band range; /* of the first input */
} overlay;

static bool check_frequencies(overlay *plot, stream *input, bool is_first, band *found) {
    if (!call_band(plot->call, input, found) ||
        (call_picture_options(plot->call)->frequency_scale == AXIS_MEL &&
         !band_require_hertz(found, input, "--freq-scale mel"))) {
        return false;
    }
    const band range = *found;
    plot->range = is_first ? range : plot->range;
    if (range.has_rate != plot->range.has_rate) {
        return stream_fail(input, "only some of the inputs have a sample rate; give --rate");
    }
    return strcmp(band_unit_words(&range), band_unit_words(&plot->range)) == 0 ||
           stream_fail(input, "its frequencies are in %s, and those before it in %s",
                       band_unit_words(&range), band_unit_words(&plot->range));
}

static bool put_levels(void *context, const void *elements, size_t first, size_t count) {
    const held_spectra *held = context;
    memcpy(held->values + held->rows + first, elements, count * sizeof *held->values);
    return true;
}

static bool hold_spectra(overlay *plot, size_t index) {
    invocation *call = plot->call;
    uneven *fit = NULL;
    const double bins = (double)picture_panel_extent(&plot->picture, 1).width / PIXELS_PER_BIN;
    stream *input = uneven_open(call, call->inputs[index], &fit);
    band range;
    stream *spectra = input == NULL || !check_frequencies(plot, input, index == 0, &range) ? NULL
                      : fit != NULL ? spectrum_fitted(call, fit)
                                    : spectrum_of(call, input, bins);
    if (spectra == NULL) {
        return false;
    }
    const axis_label *frequencies = &spectra->labels.axes[1];
    held_spectra *held = &plot->held[index];
    *held = (held_spectra){input, spectra->layout.shape[0], spectra->layout.shape[1],
                           .center = range.center};
    const bool is_hann = option_given_among(call->values, "window") == NULL;
    held->lobe = (is_hann ? HANN_LOBE : WIDEST_LOBE) *
                 fmax(frequencies->span / frequencies->per,
                      range.rate / (double)signals_length(&input->layout));
    held->lobe = fit != NULL ? fit->grid.step / 2 : held->lobe;
    if (call_picture_options(call)->frequency_scale != AXIS_LINEAR && frequencies->start < 0) {
        return stream_fail(input,
                           "this --freq-scale cannot show negative frequencies; give --fmin 0");
    }
    if (held->signals == 0) {
        return stream_fail(input, "the input is empty");
    }
    const size_t bytes = size_mul(1 + held->signals, held->rows * sizeof *held->values);
    plot->held_bytes = size_add(plot->held_bytes, bytes);
    plot->curves += held->signals;
    held->values =
        budget_require(&call->limits, plot->held_bytes, "a plot of %zu spectra", plot->curves)
            ? arena_allocate(&call->limits, 1, bytes)
            : NULL;
    for (size_t row = 0; held->values != NULL && row < held->rows; row++) {
        held->values[row] = axis_coordinate(frequencies, held->rows, row);
    }
    const bool well = held->values != NULL && stream_pour_through(spectra, put_levels, held);
    stream_close(spectra);
    stream_close(input);
    return well;
}

/* Among several inputs, a curve is named for its file, and for its signal if that has several. */
static bool fill_curves(const invocation *call, const held_spectra *held, curve *curves) {
    const char *slash = strrchr(held->input->name, '/');
    const char *file = slash != NULL ? slash + 1 : held->input->name;
    const char *const *names = caption_signals(held->input);
    for (size_t i = 0; names != NULL && i < held->signals; i++) {
        const char *name =
            held->signals > 1 || signals_names(held->input) != NULL ? names[i] : NULL;
        if (call->input_count > 1) {
            name = held->signals > 1 ? arena_text(&call->limits, "%.96s: %.96s", file, name) : file;
            if (name == NULL) {
                return false;
            }
        }
        curves[i] = (curve){.name = name,
                            .points = held->rows,
                            .x = held->values,
                            .y = held->values + (1 + i) * held->rows};
    }
    return names != NULL;
}

/* The axis has a unit only if all inputs agree on it. A gain has none of the input's. */
static caption_text name_levels(const overlay *plot) {
    const invocation *call = plot->call;
    const spectrum_options *options = call->options;
    const stream *first = plot->held->input;
    const char *asked = call_picture_options(call)->unit;
    const char *unit = options->scale == SPECTRUM_GAIN ? asked : caption_unit(first, asked);
    for (size_t i = 1; unit != NULL && i < call->input_count; i++) {
        const char *other = caption_unit(plot->held[i].input, asked);
        unit = other != NULL && strcmp(unit, other) == 0 ? unit : NULL;
    }
    if (options->scale == SPECTRUM_ASD && unit != NULL) {
        unit = plot->range.is_in_hertz ? arena_text(&call->limits, "%s/√Hz", unit) : NULL;
    }
    const measure kind = quantities[options->scale].kind;
    const bool is_per_cycle = kind == MEASURE_DENSITY && !plot->range.is_in_hertz;
    return caption_quantity(quantities[options->scale].name,
                            is_per_cycle ? MEASURE_DENSITY_PER_CYCLE : kind, unit, options->db);
}

/* An offset does not set the scale. */
static void cut_off_offsets(const overlay *plot, value_limits *limits) {
    const spectrum_options *options = plot->call->options;
    double offset = -INFINITY;
    double rest = -INFINITY;
    for (const held_spectra *held = plot->held; held < plot->held + plot->call->input_count;
         held++) {
        for (size_t i = 0; i < held->signals; i++) {
            const double *levels = held->values + (1 + i) * held->rows;
            double centre = -INFINITY;
            double beside = -INFINITY;
            for (size_t row = 0; row < held->rows; row++) {
                const double distance = fabs(held->values[row] - held->center);
                double *top = distance < held->lobe / 16 ? &centre
                              : distance < held->lobe    ? &beside
                                                         : &rest;
                *top = fmax(*top, levels[row]);
            }
            /* The bin beside an offset is doubled, and so as high as it. More is a slow tone. */
            const bool is_offset = beside <= (options->db ? centre + 1 : centre * HEADROOM);
            offset = fmax(offset, centre);
            rest = is_offset ? rest : fmax(rest, beside);
        }
    }
    const double order = limits->is_power ? 2 : 1;
    const double ratio =
        options->db ? pow(10, (offset - rest) / 20) : pow(offset / rest, 1 / order);
    if (!limits->has_top && options->scale != SPECTRUM_GAIN && ratio > TALL_OFFSET &&
        ratio < ROUNDING) {
        limits->has_top = true;
        limits->top = options->db ? rest + 20 * log10(TALL_OFFSET) : rest * HEADROOM;
    }
}

bool spectrum_plot(invocation *call) {
    const spectrum_options *options = call->options;
    const picture_options *looks = call_picture_options(call);
    const bool is_log = looks->level_scale == AXIS_LOG;
    if (options->db && is_log) {
        return call_fail(call, "give either --db or --level-scale log");
    }
    overlay plot = {
        call,
        call_picture(call, options->scale == SPECTRUM_GAIN ? "Frequency response" : "Spectrum"),
        .held = arena_allocate(&call->limits, call->input_count, sizeof *plot.held)};
    bool well = plot.held != NULL && call_check_picture_options(call);
    for (size_t i = 0; well && i < call->input_count; i++) {
        well = hold_spectra(&plot, i);
    }
    curve *curves = well ? arena_allocate(&call->limits, plot.curves, sizeof *curves) : NULL;
    well = curves != NULL;
    for (size_t i = 0, filled = 0; well && i < call->input_count;
         filled += plot.held[i++].signals) {
        well = fill_curves(call, &plot.held[i], curves + filled);
    }
    if (!well) {
        return false;
    }
    const caption_text level_name = name_levels(&plot);
    chart_panel panel = {.y_axis = {.name = level_name.text, .scale = looks->level_scale},
                         .limits = call_value_limits(call),
                         .curves = curves,
                         .count = plot.curves};
    panel.limits.is_power = quantities[options->scale].kind != MEASURE_AMPLITUDE;
    panel.limits.depth = options->db || is_log ? DEPTH_DB : 0;
    cut_off_offsets(&plot, &panel.limits);
    chart content = {.panels = &panel, .count = 1};
    return caption_frequency(&call->limits, plot.range.unit, looks->frequency_scale,
                             &content.x_axis) &&
           chart_write(&content, &plot.picture, &call->limits);
}
