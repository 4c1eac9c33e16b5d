#include "picture/line_chart.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "picture/figure.h"

static const color inks[MOST_LEGEND_ENTRIES] = {0x1a66b3, 0xe0661a, 0x1a9970, 0xc42f4b, 0x8a5cc2,
                                                0x8c6239, 0xd970b3, 0x707070, 0xa6a61a, 0x33b3cc};

enum { STRIPS_PER_PIXEL = 2 };

static bool has_place(const axis *along, double value) {
    return isfinite(value) && (along->scale != AXIS_LOG || value > 0);
}

static void fit_x_axis(line_chart *chart) {
    axis *along = &chart->x_axis;
    if (along->from == along->to || !has_place(along, along->from)) {
        size_t first = 0;
        while (first < chart->points && !has_place(along, chart->x[first])) {
            first++;
        }
        along->from = first < chart->points ? chart->x[first] : 1;
        along->to = first < chart->points ? chart->x[chart->points - 1] : 1;
    }
    axis_ensure_span(along);
}

static bool is_shown(const line_chart *chart, size_t index) {
    const double x = chart->x[index];
    return x >= chart->x_axis.from && x <= chart->x_axis.to;
}

static void fit_y_axis(line_chart *chart) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t line = 0; line < chart->lines; line++) {
        const double *y = chart->y + line * chart->points;
        for (size_t i = 0; i < chart->points; i++) {
            if (isfinite(y[i]) && is_shown(chart, i)) {
                low = y[i] < low ? y[i] : low;
                high = y[i] > high ? y[i] : high;
            }
        }
    }
    if (low > high) {
        low = high = 0;
    }
    const bool cut = chart->y_depth != 0 && low < high - chart->y_depth;
    low = cut ? high - chart->y_depth : low;
    const double margin = high / 25 - low / 25;
    chart->y_axis.from = cut ? low : fmax(low - margin, -DBL_MAX);
    chart->y_axis.to = fmin(high + margin, DBL_MAX);
    axis_ensure_span(&chart->y_axis);
}

/* Turns the points of a line into a path with two points at most in each narrow strip. */
typedef struct {
    canvas *on;
    stroke style;
    point *path;
    size_t count;
    double strip;
    bool has_points; /* in this strip: the two below */
    point highest, lowest;
} tracer;

static void end_path(tracer *trace) {
    if (trace->count > 0) {
        stroke style = trace->style;
        style.width *= trace->count == 1 ? 3 : 1; /* a lone point is a dot */
        trace->on->kind->line(trace->on, trace->path, trace->count, style);
    }
    trace->count = 0;
}

/* A strip in which no point has a value breaks the line. */
static void end_strip(tracer *trace) {
    if (!trace->has_points) {
        end_path(trace);
        return;
    }
    const bool falls = trace->highest.x <= trace->lowest.x;
    trace->path[trace->count++] = falls ? trace->highest : trace->lowest;
    if (trace->highest.y != trace->lowest.y) {
        trace->path[trace->count++] = falls ? trace->lowest : trace->highest;
    }
    trace->has_points = false;
}

static void trace_point(tracer *trace, point at) {
    const double strip = floor(at.x * STRIPS_PER_PIXEL);
    if (strip > trace->strip) {
        end_strip(trace);
        trace->strip = strip;
    }
    if (!isnan(at.y)) {
        trace->highest = !trace->has_points || at.y < trace->highest.y ? at : trace->highest;
        trace->lowest = !trace->has_points || at.y > trace->lowest.y ? at : trace->lowest;
        trace->has_points = true;
    }
}

/* Kept just inside the area, so that a terminal's dots stay off the frame. */
static double inside(double place) {
    return fmin(fmax(place, 1e-6), 1 - 1e-6);
}

static void draw_line(const line_chart *chart, const double *y, box area, tracer *trace) {
    trace->strip = -1;
    for (size_t i = 0; i < chart->points; i++) {
        if (is_shown(chart, i)) {
            const double across = inside(axis_place(&chart->x_axis, chart->x[i]));
            const double up = isfinite(y[i]) ? inside(axis_place(&chart->y_axis, y[i])) : NAN;
            trace_point(trace,
                        (point){area.x + across * area.width, area.y + (1 - up) * area.height});
        }
    }
    end_strip(trace);
    end_path(trace);
}

static void draw_panel(const void *context, canvas *on, size_t panel, box area, double line_width) {
    const line_chart *chart = context;
    const size_t strips = (size_t)area.width * STRIPS_PER_PIXEL + 1;
    tracer trace = {.on = on, .path = calloc(2 * strips, sizeof *trace.path)};
    (void)panel;
    if (trace.path == NULL) {
        canvas_lacks_memory(on);
        return;
    }
    for (size_t line = 0; line < chart->lines; line++) {
        trace.style = (stroke){inks[line % MOST_LEGEND_ENTRIES], line_width, line == 0 ? 1 : 0.75};
        draw_line(chart, chart->y + line * chart->points, area, &trace);
    }
    free(trace.path);
}

bool line_chart_write(const line_chart *chart, const picture_request *request,
                      const resources *limits) {
    line_chart fitted = *chart;
    fit_x_axis(&fitted);
    if (chart->y_axis.from == chart->y_axis.to) {
        fit_y_axis(&fitted);
    }
    /* With more lines than colours, a legend would tell nothing. */
    const bool named =
        chart->lines <= MOST_LEGEND_ENTRIES && (chart->lines > 1 || chart->names != NULL);
    char numbered[MOST_LEGEND_ENTRIES][32];
    legend_entry legend[MOST_LEGEND_ENTRIES];
    for (size_t i = 0; named && i < chart->lines; i++) {
        (void)snprintf(numbered[i], sizeof numbered[i], "Channel %zu", i + 1);
        legend[i] = (legend_entry){chart->names != NULL ? chart->names[i] : numbered[i], inks[i]};
    }
    const figure content = {.x_axis = fitted.x_axis,
                            .y_axis = fitted.y_axis,
                            .panels = 1,
                            .legend = legend,
                            .legend_entries = named ? chart->lines : 0,
                            .grid = true,
                            .draw_panel = draw_panel,
                            .context = &fitted};
    return figure_write(&content, request, limits);
}
