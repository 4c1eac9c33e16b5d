#include "picture/chart_panel.h"

#include <math.h>
#include <stdlib.h>

#include "picture/symbol.h"
#include "picture/trace.h"

enum { MOST_MARKS = 8, LEAST_MARKS = 2, FEW_POINTS = 32, MANY_DOTS = 1000 };

/* What the bars of one band take of its width. */
static const double BAR_SHARE = 0.84;

static bool has_symbols(const chart_panel *panel, const panel_site *site) {
    return panel->count > 1 && panel->first_symbol + panel->count <= MOST_SYMBOLS &&
           !chart_panel_has_lanes(panel) && !site->on->request->bare;
}

/* The symbols of all curves take turns along the panel, a few of their widths apart. */
static size_t marks_of_a_curve(const chart_panel *panel, const panel_site *site) {
    const double room = site->area.width / (5 * site->symbol_radius * (double)panel->count);
    return has_symbols(panel, site) ? (size_t)fmin(fmax(room, LEAST_MARKS), MOST_MARKS) : 0;
}

/* Symbols between so few points would be taken for points. */
static bool marks_each_point(const chart_panel *panel, const panel_site *site, const curve *data) {
    return data->is_dotted || (has_symbols(panel, site) && data->points <= FEW_POINTS);
}

/* Of the points that share a cell of a dot's size, the first is drawn. */
static void draw_points(const chart_panel *panel, const axis *x_axis, const panel_site *site,
                        size_t which) {
    const curve *data = &panel->curves[which];
    const box area = site->area;
    const double radius = site->symbol_radius / (data->points > MANY_DOTS ? 2 : 1);
    const double cell = fmax(radius, 0.5);
    const size_t rows = (size_t)(area.height / cell) + 1;
    size_t *drawn = calloc(rows, sizeof *drawn); /* the latest column of each row, from 1 */
    if (drawn == NULL) {
        canvas_lacks_memory(site->on);
    }
    for (size_t i = 0; drawn != NULL && i < data->points; i++) {
        const double across =
            axis_has_place(x_axis, data->x[i]) ? axis_place(x_axis, data->x[i]) : NAN;
        const double up = axis_has_place(&panel->y_axis, data->y[i])
                              ? axis_place(&panel->y_axis, data->y[i])
                              : NAN;
        if (!(across >= 0 && across <= 1 && up >= 0 && up <= 1)) {
            continue;
        }
        const point at = {fmin(across * area.width, area.width - 1e-6),
                          fmin((1 - up) * area.height, area.height - 1e-6)};
        size_t *latest = &drawn[(size_t)(at.y / cell)];
        const size_t column = (size_t)(at.x / cell) + 1;
        if (*latest != column) {
            *latest = column;
            site->on->kind->symbol(site->on, (panel->first_symbol + which) % MOST_SYMBOLS,
                                   (point){area.x + at.x, area.y + at.y}, radius);
        }
    }
    free(drawn);
}

static void draw_lines(const chart_panel *panel, const axis *x_axis, const panel_site *site) {
    canvas *on = site->on;
    const size_t marks = marks_of_a_curve(panel, site);
    point places[MOST_SYMBOLS][MOST_MARKS];
    size_t found[MOST_SYMBOLS] = {0};
    trace line = {.x_axis = x_axis, .y_axis = &panel->y_axis, .area = site->area};
    if (!trace_open(&line, on->request)) {
        canvas_lacks_memory(on);
    }
    for (size_t i = 0; i < panel->count && !on->failed; i++) {
        if (panel->curves[i].is_dotted) {
            continue;
        }
        trace_follow(&line, &panel->curves[i]);
        trace_draw(
            &line, on,
            (stroke){symbol_ink(panel->first_symbol + i), site->line_width, i == 0 ? 1 : 0.8});
        for (size_t mark = 0; mark < marks; mark++) {
            const double turn = (double)mark + ((double)i + 0.5) / (double)panel->count;
            found[i] += trace_find(&line, turn / (double)marks, &places[i][found[i]]);
        }
    }
    trace_close(&line);
    for (size_t i = 0; i < panel->count; i++) { /* no line hides them */
        if (marks_each_point(panel, site, &panel->curves[i])) {
            draw_points(panel, x_axis, site, i);
            continue;
        }
        for (size_t mark = 0; marks > 0 && mark < found[i]; mark++) {
            on->kind->symbol(on, panel->first_symbol + i, places[i][mark], site->symbol_radius);
        }
    }
}

static double place_on(const axis *along, double value) {
    return axis_has_place(along, value) ? fmin(fmax(axis_place(along, value), 0), 1) : 0;
}

/* All bars of a band are a whole and equal number of pixels wide. They rise from the bottom. */
static void draw_bar(const chart_panel *panel, const axis *x_axis, const panel_site *site,
                     size_t symbol, size_t band) {
    const curve *data = &panel->curves[symbol];
    const box area = site->area;
    const double left = place_on(x_axis, data->left[band]) * area.width;
    const double right = place_on(x_axis, data->right[band]) * area.width;
    const double height = place_on(&panel->y_axis, data->y[band]) * area.height;
    if (right <= left || height == 0) {
        return;
    }
    const double signals = (double)panel->count;
    const double width = fmax(1, floor(BAR_SHARE * (right - left) / signals + 1e-6));
    const double step = fmin(width, (right - left) / signals);
    const double start = floor((left + right - step * signals) / 2 + step * (double)symbol + 0.5);
    const box room = {area.x + (int)fmin(start, area.width - width), area.y, (int)width,
                      area.height};
    site->on->kind->bar(site->on, panel->first_symbol + symbol, room, height);

    const double radius = fmin(site->symbol_radius, 0.45 * width);
    if (has_symbols(panel, site) && !picture_is_on_terminal(site->on->request) && radius >= 1.5) {
        const double top = area.y + area.height - height;
        const point above = {room.x + width / 2, fmax(top - 1.8 * radius, area.y + 1.8 * radius)};
        site->on->kind->symbol(site->on, panel->first_symbol + symbol, above, radius);
    }
}

void chart_panel_draw(const chart_panel *panel, const axis *x_axis, const panel_site *site) {
    if (!chart_panel_has_bars(panel)) {
        draw_lines(panel, x_axis, site);
        return;
    }
    for (size_t i = 0; i < panel->count; i++) {
        for (size_t band = 0; band < panel->curves[i].points; band++) {
            draw_bar(panel, x_axis, site, i, band);
        }
    }
}
