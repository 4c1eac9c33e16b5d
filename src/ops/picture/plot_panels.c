/* How the lines of a plot share its panels. */
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "ops/picture/plot_lines.h"
#include "picture/symbol.h"

enum { MOST_WAVES_IN_PANEL = 8, LANE_PIXELS = 32, BARS_DEPTH_DB = 100 };

/* What a line takes of its lane. */
static const double LANE_SHARE = 0.9;

static const char *unit_of(const line_set *lines, size_t first, size_t count) {
    return plot_unit(lines->plan, lines->first_item + first, count);
}

/* A lone signal has the name of the values, if any. Others show the unit that their axis cannot. */
static bool name_curve(const line_set *lines, size_t line, bool with_unit) {
    const plot_plan *plan = lines->plan;
    const char **name = &lines->curves[line].name;
    const bool has_axis_of_names =
        plan->input->layout.rank == 2 && plot_label(plan, 1 - plan->across)->names != NULL;
    if (lines->count == 1 && !has_axis_of_names) {
        *name = plan->input->labels.name;
        return true;
    }
    const char *unit = unit_of(lines, line, 1);
    *name = plot_item_name(plan, lines->first_item + line, NO_AXIS);
    if (*name != NULL && with_unit && strstr(*name, unit) == NULL) {
        *name = arena_text(plan->input->limits, "%s (%s)", *name, unit);
    }
    return *name != NULL;
}

static bool name_curves(const line_set *lines, size_t first, size_t count) {
    const bool with_units =
        lines->plan->options->unit == NULL && unit_of(lines, first, count)[0] == '\0';
    bool well = true;
    for (size_t i = first; well && i < first + count && i < MOST_LANES; i++) {
        well = name_curve(lines, i, with_units);
    }
    return well;
}

/* Neighbours with the same unit share a panel. False if that takes too many. */
static bool group_by_unit(const line_set *lines, chart_panel *panels, size_t *count) {
    *count = 0;
    for (size_t i = 0; i < lines->count; i++) {
        if (i == 0 || strcmp(unit_of(lines, i - 1, 1), unit_of(lines, i, 1)) != 0) {
            if (*count == MOST_CHART_PANELS) {
                return false;
            }
            panels[(*count)++] = (chart_panel){.curves = lines->curves + i, .first_symbol = i};
        }
        panels[*count - 1].count++;
    }
    return true;
}

/* --max and --range are for the first panel, as in a Bode plot. */
static bool write_panels(const line_set *lines, chart_panel *panels, size_t count) {
    const plot_plan *plan = lines->plan;
    for (chart_panel *panel = panels; panel < panels + count; panel++) {
        const size_t first = panel->first_symbol;
        if (!name_curves(lines, first, panel->count)) {
            return false;
        }
        const char *unit = unit_of(lines, first, panel->count);
        const char *name = lines->count > 1 ? plan->input->labels.name : NULL;
        if (count > 1 && panel->count == 1 && plan->picture.labels == NULL) {
            name = panel->curves->name;
            unit =
                plan->part == PART_WHOLE && strstr(name, unit) != NULL && strchr(name, '(') != NULL
                    ? ""
                    : unit;
        }
        if (!plot_value_axis(plan, name, unit, &panel->y_axis, &panel->limits)) {
            return false;
        }
        if (panel > panels) {
            panel->limits = (value_limits){.depth = panel->limits.depth};
        }
        if (panel->limits.depth != 0 && panel->curves->left != NULL) {
            panel->limits.depth = BARS_DEPTH_DB;
        }
    }
    return chart_write(&(chart){lines->x_axis, panels, count}, &plan->picture, &plan->call->limits);
}

/* Values that lie too far below the greatest are raised to the floor. */
static value_span span_of_line(const line_set *lines, size_t line, double depth) {
    double *y = lines->y + line * lines->points;
    value_span span = value_span_empty();
    for (size_t i = 0; i < lines->points; i++) {
        value_span_add(&span, &(axis){0}, y[i]);
    }
    span.least = depth != 0 ? fmax(span.least, span.greatest - depth) : span.least;
    for (size_t i = 0; i < lines->points; i++) {
        y[i] = isfinite(y[i]) ? fmax(y[i], span.least) : y[i];
    }
    return span;
}

/* Each line is centred in a lane that bears its name. They have one scale if they can be compared:
 * if they have one unit, or are channels with no names. Halves keep the differences finite. */
static bool write_lanes(const line_set *lines) {
    const plot_plan *plan = lines->plan;
    const char *unit = unit_of(lines, 0, lines->count);
    const bool has_names =
        plan->input->layout.rank == 2 && plot_label(plan, 1 - plan->across)->names != NULL;
    const bool on_one_scale = unit[0] != '\0' || plan->options->unit != NULL || !has_names;
    chart_panel panel = {.curves = lines->curves, .count = lines->count};
    if (!name_curves(lines, 0, lines->count) ||
        !plot_value_axis(plan, plan->input->labels.name, unit, &panel.y_axis, &panel.limits)) {
        return false;
    }
    const char *names[MOST_LANES];
    value_span spans[MOST_LANES];
    double widest = 0;
    for (size_t i = 0; i < lines->count; i++) {
        names[i] = lines->curves[i].name;
        spans[i] = span_of_line(lines, i, panel.limits.depth);
        widest = fmax(widest, spans[i].greatest / 2 - spans[i].least / 2);
    }
    for (size_t i = 0; i < lines->count; i++) {
        const double middle = spans[i].greatest / 2 + spans[i].least / 2;
        const double reach = on_one_scale ? widest : spans[i].greatest / 2 - spans[i].least / 2;
        for (double *y = lines->y + i * lines->points; y < lines->y + (i + 1) * lines->points;
             y++) {
            *y = (double)i - LANE_SHARE / 2 * (*y - middle) / (reach > 0 ? reach : 1);
        }
    }
    const char *caption = on_one_scale
                              ? arena_text(plan->input->limits, "%s, %.3g from lane to lane",
                                           panel.y_axis.name, widest * (2 / LANE_SHARE))
                              : "Each signal on its own scale";
    panel.y_axis = (axis){.name = caption,
                          .unit = UNIT_INDEX,
                          .from = (double)lines->count - 0.5,
                          .to = -0.5,
                          .names = names,
                          .name_count = lines->count};
    picture_request picture = plan->picture;
    if (picture.height == 0 && !picture_is_on_terminal(&picture)) {
        picture.height = size_max(PICTURE_HEIGHT, LANE_PIXELS * lines->count);
    }
    return caption != NULL &&
           chart_write(&(chart){lines->x_axis, &panel, 1}, &picture, &plan->call->limits);
}

/* Waves hide one another, while spectra are there to be compared. */
static bool needs_lanes(const line_set *lines) {
    const plot_plan *plan = lines->plan;
    const size_t most =
        axis_is_frequency(plot_label(plan, plan->across)) ? MOST_SYMBOLS : MOST_WAVES_IN_PANEL;
    return lines->count > most && lines->count <= MOST_LANES && lines->curves->x != NULL &&
           option_given_among(plan->call->values, "lines max range level-scale labels") == NULL;
}

bool lines_write(const line_set *lines) {
    const picture_options *options = lines->plan->options;
    chart_panel panels[MOST_CHART_PANELS];
    size_t count = 0;
    if (!options->lines && options->unit == NULL && lines->count <= MOST_SYMBOLS &&
        group_by_unit(lines, panels, &count) && count > 1) {
        return write_panels(lines, panels, count);
    }
    panels[0] = (chart_panel){.curves = lines->curves, .count = lines->count};
    return needs_lanes(lines) ? write_lanes(lines) : write_panels(lines, panels, 1);
}
