#include "picture/bode.h"

#include "picture/chart.h"

enum { GAIN, PHASE, COHERENCE, PANELS };
enum { DEPTH_DB = 120, LEAST_RANGE_DB = 1 };

/* A flat response is not magnified until its rounding fills the panel. */
static axis gain_axis(const curve *gain, const value_limits *asked) {
    axis gains = {.name = "Gain (dB)"};
    value_span span = value_span_empty();
    for (size_t row = 0; row < gain->points; row++) {
        value_span_add(&span, &gains, gain->y[row]);
    }
    if (!asked->has_top && asked->range == 0 && span.least <= span.greatest &&
        span.greatest - span.least < LEAST_RANGE_DB) {
        gains.from = span.least - LEAST_RANGE_DB;
        gains.to = span.greatest + LEAST_RANGE_DB;
    }
    return gains;
}

bool bode_write(const bode_plot *plot, const picture_request *request, const resources *limits) {
    curve curves[PANELS];
    for (size_t i = 0; i < PANELS; i++) {
        curves[i] = (curve){
            .points = plot->rows, .x = plot->values, .y = plot->values + (1 + i) * plot->rows};
    }
    value_limits gains = plot->gains;
    gains.depth = DEPTH_DB;
    const chart_panel panels[PANELS] = {
        {.y_axis = gain_axis(&curves[GAIN], &gains),
         .limits = gains,
         .curves = &curves[GAIN],
         .count = 1},
        {.y_axis = {.name = "Phase", .unit = UNIT_DEGREES, .from = -190, .to = 190},
         .curves = &curves[PHASE],
         .count = 1},
        {.y_axis = {.name = "Coherence", .to = 1.05}, .curves = &curves[COHERENCE], .count = 1},
    };
    return chart_write(&(chart){plot->frequencies, panels, PANELS}, request, limits);
}
