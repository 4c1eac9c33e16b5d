#include "picture/chart.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/checked.h"
#include "picture/chart_panel.h"
#include "picture/labels.h"
#include "picture/symbol.h"

enum { STACK_HEIGHT = 720, LEAST_PANEL_HEIGHT = 180, NUMBERED_BYTES = 32 };

/* Of an axis of values, beyond the extremes. */
static const double MARGIN = 0.04;

static void add_places(value_span *span, const axis *along, const double *values, size_t count) {
    for (size_t i = 0; values != NULL && i < count; i++) {
        value_span_add(span, along, values[i]);
    }
}

static axis fit_x_axis(const chart *content) {
    axis along = content->x_axis;
    value_span span = value_span_empty();
    for (const chart_panel *panel = content->panels; panel < content->panels + content->count;
         panel++) {
        for (size_t i = 0; i < panel->count; i++) {
            const curve *data = &panel->curves[i];
            add_places(&span, &along, data->x, data->points);
            add_places(&span, &along, data->left, data->points);
            add_places(&span, &along, data->right, data->points);
        }
    }
    const bool given = along.from != along.to;
    if (span.least > span.greatest) {
        span = (value_span){1, 1};
    }
    along.to = given && axis_has_place(&along, along.to) ? along.to : span.greatest;
    along.from = given && axis_has_place(&along, along.from) ? along.from : span.least;
    along.from = fmin(along.from, along.to);
    axis_ensure_span(&along);
    return along;
}

static bool is_shown(const axis *x_axis, const curve *data, size_t i) {
    return data->left != NULL ? data->right[i] > x_axis->from && data->left[i] < x_axis->to
                              : data->x[i] >= x_axis->from && data->x[i] <= x_axis->to;
}

/* Bars of plain values rise from 0. Those of decibels have no such foot, and the least of them
 * needs more room to be seen. */
static void fit_y_axis(const axis *x_axis, chart_panel *panel) {
    axis *along = &panel->y_axis;
    value_span span = value_span_empty();
    for (size_t i = 0; i < panel->count; i++) {
        const curve *data = &panel->curves[i];
        for (size_t at = 0; at < data->points; at++) {
            value_span_add(&span, along, is_shown(x_axis, data, at) ? data->y[at] : NAN);
        }
    }
    const bool bars = chart_panel_has_bars(panel);
    const bool from_zero = bars && along->scale == AXIS_LINEAR && span.least >= 0 &&
                           panel->limits.range == 0 && panel->limits.depth == 0;
    span.least = from_zero ? 0 : span.least;
    value_limits_fit(&panel->limits, span, bars ? 2 * MARGIN : MARGIN, along);
    along->from = from_zero && along->to > 0 ? 0 : along->from;
}

static void draw_panel(const void *context, size_t panel, const panel_site *site) {
    const chart *fitted = context;
    chart_panel_draw(&fitted->panels[panel], &fitted->x_axis, site);
}

static size_t count_symbols(const chart *content) {
    size_t count = 0;
    for (size_t i = 0; i < content->count; i++) {
        const chart_panel *panel = &content->panels[i];
        count =
            size_max(count, chart_panel_has_lanes(panel) ? 0 : panel->first_symbol + panel->count);
    }
    return count;
}

static const char *name_of_symbol(const chart *content, size_t symbol) {
    const chart_panel *panel = content->panels;
    while (symbol >= panel->first_symbol + panel->count) {
        panel++;
    }
    return panel->curves[symbol - panel->first_symbol].name;
}

static bool draw(const chart *fitted, const char *const *labels, const picture_request *request,
                 const resources *limits) {
    const chart_panel *first = &fitted->panels[0];
    const size_t symbols = count_symbols(fitted);
    const bool named =
        symbols > 1 || labels != NULL || (symbols == 1 && first->curves[0].name != NULL);
    const size_t entries = named && symbols <= MOST_SYMBOLS ? symbols : 0;
    char numbered[MOST_SYMBOLS][NUMBERED_BYTES];
    const char *names[MOST_SYMBOLS];
    for (size_t i = 0; i < entries; i++) {
        (void)snprintf(numbered[i], sizeof numbered[i], "Channel %zu", i + 1); /* it fits */
        const char *own = name_of_symbol(fitted, i);
        names[i] = labels != NULL ? labels[i] : own != NULL ? own : numbered[i];
    }
    if (labels != NULL && entries == 0) {
        return report_fail(limits->report,
                           "--labels: a legend names %d curves at most; pick fewer with --channel",
                           MOST_SYMBOLS);
    }
    axis y_axes[MOST_CHART_PANELS];
    for (size_t i = 0; i < fitted->count; i++) {
        y_axes[i] = fitted->panels[i].y_axis;
    }
    const figure content = {.x_axis = fitted->x_axis,
                            .y_axes = y_axes,
                            .y_axis_count = fitted->count,
                            .panels = fitted->count,
                            .legend = {names, entries, chart_panel_has_bars(first)},
                            .grid = true,
                            .draw_panel = draw_panel,
                            .context = fitted};
    return figure_write(&content, request, limits);
}

bool chart_write(const chart *content, const picture_request *request, const resources *limits) {
    chart_panel panels[MOST_CHART_PANELS] = {0};
    const chart fitted = {fit_x_axis(content), panels, content->count};
    for (size_t i = 0; i < content->count; i++) {
        panels[i] = content->panels[i];
        if (!value_limits_check(&panels[i].limits, &panels[i].y_axis, limits->report)) {
            return false;
        }
        if (panels[i].y_axis.from == panels[i].y_axis.to) {
            fit_y_axis(&fitted.x_axis, &panels[i]);
        }
    }
    picture_request sized = *request;
    if (sized.height == 0 && content->count > 1 && !picture_is_on_terminal(request)) {
        sized.height = size_max(STACK_HEIGHT / content->count, LEAST_PANEL_HEIGHT);
    }
    const char **labels = NULL;
    const bool ok =
        (request->labels == NULL || labels_split(request->labels, count_symbols(content), "curves",
                                                 limits->report, &labels)) &&
        draw(&fitted, labels, &sized, limits);
    free((void *)labels);
    return ok;
}
