#include "ops/analysis/spectrum_plot.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/signals.h"
#include "ops/picture/captions.h"

enum {
    DEPTH_DB = 160,
    PIXELS_PER_BIN = 4, /* at most, where the size is ours to choose */
    FEWEST_BINS = 8,    /* that make a curve */
    LONGEST_ZOOM = 1 << 22,
    ZOOM_BYTES = 96, /* about what a job holds for each sample of a frame */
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

struct plotted_input {
    plotted_input *before;
    held_spectra spectra;
    caption_text quantity; /* the name of the y axis, for this input and those before it */
    caption_text names[];
};

static bool check_input(const spectrum_plot *plot, const stream *info, report *problems) {
    if (plot->frequency_scale == AXIS_MEL && signals_rate(info) == 0) {
        return report_fail(problems, "%s: --freq-scale mel needs the sample rate; give --rate",
                           info->name);
    }
    return plot->last == NULL || (signals_rate(info) != 0) == (plot->x_axis.unit == UNIT_HERTZ) ||
           report_fail(problems, "%s: only some of the inputs have a sample rate; give --rate",
                       info->name);
}

/* A narrow band gets a transform long enough to draw a curve in it. A signal of less than two such
 * frames is taken whole, since its end would otherwise be left out. If even that gives
 * too few bins, zeros draw the curve between them. */
static bool zoom(const spectrum_plot *plot, stream *input, welch_options *options) {
    const resources *limits = input->limits;
    band range;
    if (!band_find(input, options->has_center ? &options->center : NULL, limits->report, &range)) {
        return false;
    }
    const double span = fmin(options->fmax, range.high) - fmax(options->fmin, range.low);
    const double bins = (double)picture_panel_extent(&plot->picture, 1).width / PIXELS_PER_BIN;
    const size_t longest = size_min(LONGEST_ZOOM, budget_bytes(limits) / ZOOM_BYTES);
    size_t size = options->default_size;
    while (span > 0 && span < range.high - range.low && 2 * size <= longest &&
           span / range.rate * (double)size < bins) {
        size *= 2;
    }
    size_t length = 0;
    if (size > options->default_size) {
        if (!signals_measure(input, 2 * size, &length)) {
            return false;
        }
        options->default_size = length < 2 * size ? length : size;
        const bool too_few = span / range.rate * (double)length < FEWEST_BINS;
        options->padded_size = too_few && length < size ? size : 0;
    }
    return true;
}

static void name_curves(const spectrum_plot *plot, const stream *info, plotted_input *added) {
    const char *slash = strrchr(info->name, '/');
    const char *file = !plot->has_many_inputs ? "" : slash != NULL ? slash + 1 : info->name;
    const size_t signals = added->spectra.signals;
    for (size_t i = 0; i < signals; i++) {
        caption_text own = {""};
        if (signals_names(info) != NULL && (signals > 1 || !plot->has_many_inputs)) {
            (void)snprintf(own.text, sizeof own.text, "%s", signals_names(info)[i]);
        } else if (signals > 1 && info->layout.rank == 2) {
            (void)snprintf(own.text, sizeof own.text, "Channel %zu", i + 1);
        } else if (signals > 1) {
            own = caption_index(&info->layout, info->layout.rank - 1, i);
        }
        (void)snprintf(added->names[i].text, sizeof own.text, "%.96s%s%.96s", file,
                       file[0] != '\0' && own.text[0] != '\0' ? ": " : "", own.text);
    }
}

/* The axis has a unit only if all inputs agree on it. A gain has none of the input's. */
static void name_axes(spectrum_plot *plot, const stream *info, const spectrum_options *options) {
    plotted_input *added = plot->last;
    const char *name = quantities[options->scale].name;
    const measure own = quantities[options->scale].kind;
    const measure kind =
        own == MEASURE_DENSITY && signals_rate(info) == 0 ? MEASURE_DENSITY_PER_CYCLE : own;
    const char *unit =
        options->scale == SPECTRUM_GAIN ? plot->unit : caption_unit(info, plot->unit);
    added->quantity = caption_quantity(name, kind, unit, options->db);
    if (added->before != NULL && strcmp(added->quantity.text, added->before->quantity.text) != 0) {
        added->quantity = caption_quantity(name, kind, NULL, options->db);
    }
    plot->x_axis = caption_frequency(info, plot->frequency_scale, 0, 0);
    plot->y_axis = (axis){.name = added->quantity.text, .scale = plot->level_scale};
    plot->levels.is_power = kind != MEASURE_AMPLITUDE;
    plot->levels.depth = options->db || plot->level_scale == AXIS_LOG ? DEPTH_DB : 0;
}

static bool check_spectra(const spectrum_plot *plot, const stream *info,
                          const held_spectra *spectra, report *problems) {
    if (plot->frequency_scale != AXIS_LINEAR && spectra->values[0] < 0) {
        return report_fail(problems,
                           "%s: this --freq-scale cannot show negative frequencies; give --fmin 0",
                           info->name);
    }
    return spectra->signals > 0 || report_fail(problems, "%s: the input is empty", info->name);
}

bool spectrum_plot_add(spectrum_plot *plot, stream *input, const spectrum_options *options) {
    report *problems = input->limits->report;
    spectrum_options zoomed = *options;
    const bool zooms = options->average.frames.size == 0 && options->scale != SPECTRUM_GAIN;
    held_spectra spectra = {0};
    plotted_input *added = NULL;
    if (check_input(plot, input, problems) && (!zooms || zoom(plot, input, &zoomed.average)) &&
        spectrum_hold(input, &zoomed, plot->held_bytes, &spectra) &&
        check_spectra(plot, input, &spectra, problems)) {
        added = malloc(size_add(sizeof *added, size_mul(spectra.signals, sizeof(caption_text))));
    }
    if (added == NULL) {
        free(spectra.values);
        return report_no_memory(problems); /* unless a cause came before */
    }
    *added = (plotted_input){.before = plot->last, .spectra = spectra};
    plot->last = added;
    plot->curves += spectra.signals;
    plot->held_bytes += (1 + spectra.signals) * spectra.rows * sizeof(double);
    name_curves(plot, input, added);
    name_axes(plot, input, options);
    return true;
}

static bool draw(const spectrum_plot *plot, const resources *limits) {
    curve *curves = calloc(plot->curves, sizeof *curves);
    if (curves == NULL) {
        return report_no_memory(limits->report);
    }
    curve *next = curves + plot->curves;
    for (const plotted_input *input = plot->last; input != NULL; input = input->before) {
        const held_spectra *spectra = &input->spectra;
        for (size_t i = spectra->signals; i-- > 0;) {
            *--next = (curve){.name = input->names[i].text[0] != '\0' ? input->names[i].text : NULL,
                              .points = spectra->rows,
                              .x = spectra->values,
                              .y = spectra->values + (1 + i) * spectra->rows};
        }
    }
    const chart_panel panel = {
        .y_axis = plot->y_axis, .limits = plot->levels, .curves = curves, .count = plot->curves};
    const chart content = {.x_axis = plot->x_axis, .panels = &panel, .count = 1};
    const bool well = chart_write(&content, &plot->picture, limits);
    free(curves);
    return well;
}

bool spectrum_plot_finish(spectrum_plot *plot, bool well, const resources *limits) {
    well = well && draw(plot, limits);
    while (plot->last != NULL) {
        plotted_input *input = plot->last;
        plot->last = input->before;
        free(input->spectra.values);
        free(input);
    }
    return well;
}
