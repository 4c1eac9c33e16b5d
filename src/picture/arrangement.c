#include "picture/arrangement.h"

#include <math.h>
#include <string.h>

#include "picture/title.h"

enum { LEAST_FONT = 11, LEAST_TITLE_EMS = 24 };

static int greater(int a, int b) {
    return a > b ? a : b;
}

static int times(int length, double factor) {
    return (int)lround(length * factor);
}

/* Text grows with the picture, so that it is about 7 points when that is a page wide. */
static metrics pixel_metrics(int width, int height) {
    const int font = greater(LEAST_FONT, (int)lround(fmin(width / 64.0, height / 20.0)));
    return (metrics){.font = font,
                     .title_font = times(font, 1.15),
                     .row = 2 * times(font, 0.65),
                     .title_row = 2 * times(font, 0.75),
                     .rule = greater(1, font / 14),
                     .tick = times(font, 0.33),
                     .beside = times(font, 0.3),
                     .below = times(font, 0.1),
                     .gap = times(font, 0.35),
                     .margin = times(font, 0.6),
                     .bar = times(font, 1.1),
                     .key = 2 * font,
                     .line_width = fmax(1.2, font / 13.0),
                     .symbol_radius = fmax(3.8, font * 0.29)};
}

/* A label takes the place of the outer cell of its tick. */
static const metrics cell_metrics = {.font = 1,
                                     .title_font = 1,
                                     .row = 1,
                                     .title_row = 1,
                                     .rule = 1,
                                     .tick = 1,
                                     .below = -1,
                                     .beside = -1,
                                     .bar = 2,
                                     .key = 3,
                                     .symbol_radius = 1,
                                     .cells = true};

static int width_of(canvas *on, const char *text, int size) {
    return (int)ceil(fmin(canvas_text_width(on, text, strlen(text), size), PICTURE_MAX_SIDE));
}

static int widest_label(canvas *on, const tick_set *ticks, int size) {
    int widest = 0;
    for (size_t i = 0; i < ticks->count; i++) {
        widest = greater(widest, width_of(on, ticks->at[i].label, size));
    }
    return widest;
}

/* Labels stand closer in a small panel, which would otherwise have too few. */
static void choose_ticks(const figure *content, canvas *on, arrangement *plan) {
    const metrics *unit = &plan->unit;
    const double digit = canvas_text_width(on, "0", 1, unit->font);
    const box panel = plan->first_panel;
    const double abreast = fmin(10 * digit, fmax(7 * digit, panel.width / 12.5));
    const double stacked = fmin(2.6 * unit->font, 1.3 * unit->font + panel.height / 16.0);
    ticks_choose(&content->x_axis, (tick_room){panel.width, abreast, digit}, &plan->x_ticks);
    for (size_t i = 0; i < content->y_axis_count; i++) {
        const axis *along = &content->y_axes[i];
        const double spacing = along->names != NULL ? 0.99 * unit->row : stacked;
        ticks_choose(along, (tick_room){panel.height, spacing, 0}, &plan->y_ticks[i]);
    }
    if (content->color_bar != NULL) {
        const double sparse = fmax(stacked, plan->bar.height / 9.0);
        ticks_choose(content->color_bar, (tick_room){plan->bar.height, sparse, 0},
                     &plan->bar_ticks);
    }
}

/* From the edge of a panel to the far side of its labels, and of a turned caption. */
static int side_margin(canvas *on, const metrics *unit, const tick_set *ticks) {
    const int labels = unit->rule + unit->tick + unit->beside + widest_label(on, ticks, unit->font);
    return labels + (unit->cells || ticks->caption[0] == '\0' ? 0 : unit->gap + unit->row);
}

/* How far text that is centred on `length` sticks out at each end. */
static int overhang(canvas *on, const char *text, int size, int length) {
    return greater(0, (width_of(on, text, size) - length + 1) / 2);
}

/* The room that the title, the legend and the panels' names have. */
static int heading_width(const figure *content, canvas *on, const arrangement *plan) {
    const metrics *unit = &plan->unit;
    int width = plan->first_panel.width;
    for (size_t i = 0; i < content->legend.count; i++) {
        const int name = width_of(on, content->legend.names[i], unit->font);
        width = greater(width, unit->key + unit->font + name);
    }
    for (size_t i = 0; content->panel_names != NULL && i < content->panels; i++) {
        width = greater(width, width_of(on, content->panel_names[i], unit->font));
    }
    return width;
}

static void arrange_across(const figure *content, canvas *on, arrangement *plan) {
    const metrics *unit = &plan->unit;
    box *panel = &plan->first_panel;
    const char *title = on->title != NULL ? on->title : "";
    const int title_width =
        greater(panel->width,
                (int)fmin(width_of(on, title, unit->title_font) + 1, LEAST_TITLE_EMS * unit->font));
    const int sticking_out =
        greater(greater(overhang(on, plan->x_ticks.caption, unit->font, panel->width),
                        widest_label(on, &plan->x_ticks, unit->font) / 2 + unit->rule),
                (title_width - panel->width + 1) / 2);
    int left = 0;
    for (size_t i = 0; i < content->y_axis_count; i++) {
        left = greater(left, side_margin(on, unit, &plan->y_ticks[i]));
    }
    panel->x = unit->margin + greater(left, sticking_out);
    plan->y_caption.x = unit->cells ? 0 : panel->x - left + unit->row / 2.0;
    plan->x_caption.x = panel->x + panel->width / 2.0;
    plan->title = (box){panel->x - (title_width - panel->width) / 2, unit->margin, title_width, 0};

    int right = panel->x + greater(panel->width + sticking_out, heading_width(content, on, plan));
    if (content->color_bar != NULL) {
        plan->bar.x = panel->x + heading_width(content, on, plan) + 2 * unit->rule + unit->font;
        plan->bar.width = unit->bar;
        const int end = plan->bar.x + unit->bar + side_margin(on, unit, &plan->bar_ticks);
        plan->bar_caption.x = unit->cells ? end : end - unit->row / 2.0;
        right = greater(right, end);
    }
    plan->width = right + unit->margin;
}

/* Entries flow from `top` in rows above the panel, where they hide no data. Gives their height. */
static int arrange_legend(const figure *content, canvas *on, arrangement *plan, int top) {
    const metrics *unit = &plan->unit;
    int used = 0;
    int rows = content->legend.count > 0;
    for (size_t i = 0; i < content->legend.count; i++) {
        const int width =
            unit->key + unit->font + width_of(on, content->legend.names[i], unit->font);
        if (used > 0 && used + width > plan->first_panel.width) {
            used = 0;
            rows++;
        }
        plan->legend[i] = (point){plan->first_panel.x + used, top + (rows - 0.5) * unit->row};
        used += width + unit->font;
    }
    return rows * unit->row;
}

/* On a terminal, a panel's name is set in its frame. */
static int name_height(const figure *content, const metrics *unit) {
    return content->panel_names != NULL && !unit->cells ? unit->row + unit->gap / 2 : 0;
}

/* How far the turned captions stick out above and below the panels that they belong to. */
static int turned_overhang(const figure *content, canvas *on, const arrangement *plan) {
    const metrics *unit = &plan->unit;
    const int length = content->y_axis_count > 1 ? plan->first_panel.height : plan->bar.height;
    int most = overhang(on, plan->bar_ticks.caption, unit->font, plan->bar.height);
    for (size_t i = 0; i < content->y_axis_count; i++) {
        most = greater(most, overhang(on, plan->y_ticks[i].caption, unit->font, length));
    }
    return unit->cells ? 0 : most;
}

/* Sets the panels `gap` apart, frames not counted. */
static void stack_panels(const figure *content, arrangement *plan, int gap) {
    plan->panel_step = plan->first_panel.height + 2 * plan->unit.rule + gap;
    plan->bar.height = plan->panel_step * ((int)content->panels - 1) + plan->first_panel.height;
}

static void arrange_down(const figure *content, canvas *on, arrangement *plan) {
    const metrics *unit = &plan->unit;
    const bool own_axes = content->y_axis_count > 1;
    const int turned = turned_overhang(content, on, plan);
    if (own_axes && !unit->cells) {
        stack_panels(content, plan, greater(unit->row + unit->gap, 2 * turned + unit->row));
    }
    const int stack = plan->bar.height;
    int y = unit->margin;
    y += unit->title_row * title_lines(on, on->title, unit->title_font, plan->title.width);
    y += arrange_legend(content, on, plan, y);
    const double upright = y + unit->row / 2.0;
    y += unit->cells && !own_axes ? unit->row : 0;
    y += greater(turned, greater(unit->gap, name_height(content, unit))) + unit->rule;
    plan->first_panel.y = plan->bar.y = y;
    plan->y_caption.y = plan->bar_caption.y = unit->cells ? upright : y + stack / 2.0;
    if (own_axes) { /* on a terminal, each caption is set in its panel's frame */
        plan->y_caption = unit->cells
                              ? (point){plan->first_panel.x, y - 0.5}
                              : (point){plan->y_caption.x, y + plan->first_panel.height / 2.0};
    }

    const int labels = unit->rule + unit->tick + unit->below + unit->row + unit->gap / 2;
    plan->x_caption.y = y + stack + labels + unit->row / 2.0;
    plan->height = y + stack + greater(turned, labels + unit->row) + unit->margin;
}

void arrange(const figure *content, canvas *on, arrangement *plan) {
    const picture_request *request = on->request;
    const panel_size size = picture_panel_extent(request, content->panels);
    const bool cells = picture_is_on_terminal(request);
    const int panels = (int)content->panels;
    const box panel = {0, 0, (int)size.width, (int)size.height / (cells ? 2 : 1)};
    plan->first_panel = panel;
    plan->panel_step = panel.height;
    plan->unit = cells ? cell_metrics : pixel_metrics(panel.width, panel.height * panels);
    if (request->bare) {
        plan->width = panel.width;
        plan->height = panel.height * panels;
        return;
    }
    const metrics *unit = &plan->unit;
    stack_panels(content, plan,
                 cells ? 0 : greater(unit->row, 2 * unit->gap + name_height(content, unit)));
    choose_ticks(content, on, plan);
    arrange_across(content, on, plan);
    arrange_down(content, on, plan);
}
