/* The spectra of any number of inputs, in one picture. */
#ifndef OPS_ANALYSIS_SPECTRUM_PLOT_H
#define OPS_ANALYSIS_SPECTRUM_PLOT_H

#include "ops/analysis/spectrum.h"
#include "picture/chart.h"

typedef struct plotted_input plotted_input;

typedef struct {
    picture_request picture;
    axis_scale frequency_scale, level_scale;
    value_limits levels;
    const char *unit; /* --unit, or NULL */
    bool has_many_inputs;

    /* The rest is private, and starts zeroed. */
    plotted_input *last;
    size_t curves, held_bytes;
    axis x_axis, y_axis;
} spectrum_plot;

/* The input may be closed afterwards. All inputs have the same scale. */
bool spectrum_plot_add(spectrum_plot *plot, stream *input, const spectrum_options *options);

/* Draws the plot if all is `well`, and releases it. */
bool spectrum_plot_finish(spectrum_plot *plot, bool well, const resources *limits);

#endif
