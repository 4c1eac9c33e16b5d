#include "picture/chart_panel.h"

#include <math.h>
#include <stdlib.h>

#include "picture/symbol.h"
#include "picture/trace.h"

enum { MOST_MARKS = 8, LEAST_MARKS = 2 };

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
    for (size_t i = 0; marks > 0 && i < panel->count; i++) { /* no line hides them */
        for (size_t mark = 0; mark < found[i]; mark++) {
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
