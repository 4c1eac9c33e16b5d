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

static const struct {
    const char *name;
    measure kind;
} quantities[] = {
    [SPECTRUM_AMPLITUDE] = {"Amplitude", MEASURE_AMPLITUDE},
    [SPECTRUM_POWER] = {"Power", MEASURE_POWER},
    [SPECTRUM_DENSITY] = {"Power density", MEASURE_DENSITY},
    [SPECTRUM_GAIN] = {"Gain", MEASURE_AMPLITUDE},
};

typedef struct {
    const stream *input;
    size_t signals, rows;
    double *values; /* (1 + signals, rows), the frequencies first */
} held_spectra;

typedef struct {
    invocation *call;
    picture_request picture;
    held_spectra *held; /* for each input */
    size_t curves, held_bytes;
    const char *unit; /* of the frequencies */
} overlay;

static bool check_frequencies(overlay *plot, stream *input, bool is_first) {
    band range;
    if (!call_band(plot->call, input, &range) ||
        (call_picture_options(plot->call)->frequency_scale == AXIS_MEL &&
         !band_require_hertz(&range, input, "--freq-scale mel"))) {
        return false;
    }
    plot->unit = is_first ? band_unit_words(&range) : plot->unit;
    return strcmp(plot->unit, band_unit_words(&range)) == 0 ||
           stream_fail(input, "only some of the inputs have a sample rate; give --rate");
}

static bool put_levels(void *context, const void *elements, size_t first, size_t count) {
    const held_spectra *held = context;
    memcpy(held->values + held->rows + first, elements, count * sizeof *held->values);
    return true;
}

static bool hold_spectra(overlay *plot, size_t index) {
    invocation *call = plot->call;
    const read_request request = call_request(call, 0);
    const double bins = (double)picture_panel_extent(&plot->picture, 1).width / PIXELS_PER_BIN;
    stream *input = call_open(call, call->inputs[index], &request);
    stream *spectra = input != NULL && check_frequencies(plot, input, index == 0)
                          ? spectrum_of(call, input, bins)
                          : NULL;
    if (spectra == NULL) {
        return false;
    }
    const axis_label *frequencies = &spectra->labels.axes[1];
    held_spectra *held = &plot->held[index];
    *held = (held_spectra){input, spectra->layout.shape[0], spectra->layout.shape[1], NULL};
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
    const bool well = held->values != NULL && stream_pour_through(spectra, put_levels, held) &&
                      stream_finish(spectra);
    stream_close(spectra);
    return well;
}

/* Empty for none, and NULL after a failure. */
static const char *name_curve(const invocation *call, const held_spectra *held, size_t signal) {
    const stream *input = held->input;
    const char *slash = strrchr(input->name, '/');
    const char *file = call->input_count == 1 ? "" : slash != NULL ? slash + 1 : input->name;
    const char *own = "";
    caption_text place;
    if (signals_names(input) != NULL && (held->signals > 1 || call->input_count == 1)) {
        own = signals_names(input)[signal];
    } else if (held->signals > 1 && input->layout.rank == 2) {
        own = arena_text(&call->limits, "Channel %zu", signal + 1);
    } else if (held->signals > 1) {
        place = caption_index(&input->layout, input->layout.rank - 1, signal);
        own = place.text;
    }
    return own == NULL ? NULL
                       : arena_text(&call->limits, "%.96s%s%.96s", file,
                                    *file != '\0' && *own != '\0' ? ": " : "", own);
}

static curve *list_curves(const overlay *plot) {
    const invocation *call = plot->call;
    curve *curves = arena_allocate(&call->limits, plot->curves, sizeof *curves);
    curve *next = curves;
    for (size_t i = 0; curves != NULL && i < call->input_count; i++) {
        const held_spectra *held = &plot->held[i];
        for (size_t signal = 0; signal < held->signals; signal++) {
            const char *name = name_curve(call, held, signal);
            if (name == NULL) {
                return NULL;
            }
            *next++ = (curve){.name = *name != '\0' ? name : NULL,
                              .points = held->rows,
                              .x = held->values,
                              .y = held->values + (1 + signal) * held->rows};
        }
    }
    return curves;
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
    const measure kind = quantities[options->scale].kind;
    const bool is_per_cycle = kind == MEASURE_DENSITY && strcmp(plot->unit, "Hz") != 0;
    return caption_quantity(quantities[options->scale].name,
                            is_per_cycle ? MEASURE_DENSITY_PER_CYCLE : kind, unit, options->db);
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
    if (!well) {
        return false;
    }
    const caption_text level_name = name_levels(&plot);
    chart_panel panel = {.y_axis = {.name = level_name.text, .scale = looks->level_scale},
                         .limits = call_value_limits(call),
                         .curves = list_curves(&plot),
                         .count = plot.curves};
    panel.limits.is_power = quantities[options->scale].kind != MEASURE_AMPLITUDE;
    panel.limits.depth = options->db || is_log ? DEPTH_DB : 0;
    const chart content = {caption_frequency(plot.held->input, looks->frequency_scale, 0, 0),
                           &panel, 1};
    return panel.curves != NULL && chart_write(&content, &plot.picture, &call->limits);
}
