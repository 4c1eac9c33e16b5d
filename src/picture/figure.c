#include "picture/figure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "picture/arrangement.h"
#include "picture/title.h"

enum { INK = 0x000000, GRID_INK = 0xe2e2e2 };

typedef enum { SIDE_LEFT, SIDE_RIGHT } side;

static void write_text(canvas *on, const metrics *unit, const char *text, point at,
                       alignment align) {
    canvas_text(on, text, strlen(text), (lettering){at, unit->font, align, false});
}

/* Around the area, so that it hides no pixel. */
static void draw_frame(canvas *on, const metrics *unit, box area) {
    const int t = unit->rule;
    const box outer = {area.x - t, area.y - t, area.width + 2 * t, area.height + 2 * t};
    on->kind->rule(on, (box){outer.x, outer.y, outer.width, t}, INK);
    on->kind->rule(on, (box){outer.x, area.y + area.height, outer.width, t}, INK);
    on->kind->rule(on, (box){outer.x, outer.y, t, outer.height}, INK);
    on->kind->rule(on, (box){area.x + area.width, outer.y, t, outer.height}, INK);
}

/* Where a rule at `place` starts. Those at the two ends continue the frame. */
static int rule_start(const metrics *unit, int start, int length, double place) {
    const double centred = place * length - unit->rule / 2.0;
    const double offset = place < 1e-6 ? -unit->rule : place > 1 - 1e-6 ? length : centred;
    return start + (int)floor(offset + 0.5);
}

static int tick_x(const metrics *unit, box area, const tick *at) {
    return rule_start(unit, area.x, area.width, at->place);
}

static int tick_y(const metrics *unit, box area, const tick *at) {
    return rule_start(unit, area.y, area.height, 1 - at->place);
}

/* With the frame that it crosses. A terminal has no room for minor ticks. */
static int tick_length(const metrics *unit, const tick *at) {
    return unit->rule + (at->label[0] != '\0' ? unit->tick : unit->tick / 2);
}

static void draw_x_ticks(canvas *on, const metrics *unit, const tick_set *ticks, box area,
                         bool labelled) {
    const int bottom = area.y + area.height;
    const double y = bottom + unit->rule + unit->tick + unit->below + unit->row / 2.0;
    for (const tick *at = ticks->at; at < ticks->at + ticks->count; at++) {
        const int x = tick_x(unit, area, at);
        if (labelled || !unit->cells) {
            on->kind->rule(on, (box){x, bottom, unit->rule, tick_length(unit, at)}, INK);
        }
        if (labelled) {
            write_text(on, unit, at->label, (point){x + unit->rule / 2.0, y}, ALIGN_MIDDLE);
        }
    }
}

static void draw_y_ticks(canvas *on, const metrics *unit, const tick_set *ticks, box area,
                         side where) {
    const bool left = where == SIDE_LEFT;
    const int reach = unit->rule + unit->tick + unit->beside;
    const int label_x = left ? area.x - reach : area.x + area.width + reach;
    for (const tick *at = ticks->at; at < ticks->at + ticks->count; at++) {
        const int y = tick_y(unit, area, at);
        const int length = tick_length(unit, at);
        const int x = left ? area.x - length : area.x + area.width;
        on->kind->rule(on, (box){x, y, length, unit->rule}, INK);
        write_text(on, unit, at->label, (point){label_x, y + unit->rule / 2.0},
                   left ? ALIGN_END : ALIGN_START);
    }
}

static void draw_grid(canvas *on, const arrangement *plan, const tick_set *y_ticks, box area) {
    const metrics *unit = &plan->unit;
    for (size_t i = 0; i < plan->x_ticks.count; i++) {
        const int x = tick_x(unit, area, &plan->x_ticks.at[i]);
        on->kind->rule(on, (box){x, area.y, unit->rule, area.height}, GRID_INK);
    }
    for (size_t i = 0; i < y_ticks->count; i++) {
        const int y = tick_y(unit, area, &y_ticks->at[i]);
        on->kind->rule(on, (box){area.x, y, area.width, unit->rule}, GRID_INK);
    }
}

static void draw_panel(const figure *content, canvas *on, const arrangement *plan, size_t panel) {
    const metrics *unit = &plan->unit;
    const tick_set *y_ticks = &plan->y_ticks[content->y_axis_count > 1 ? panel : 0];
    box area = plan->first_panel;
    area.y += (int)panel * plan->panel_step;
    if (content->grid && !unit->cells) {
        draw_grid(on, plan, y_ticks, area);
    }
    content->draw_panel(content->context, panel,
                        &(panel_site){on, area, unit->line_width, unit->symbol_radius});
    if (on->request->bare) {
        return;
    }
    draw_frame(on, unit, area);
    draw_x_ticks(on, unit, &plan->x_ticks, area, panel + 1 == content->panels);
    draw_y_ticks(on, unit, y_ticks, area, SIDE_LEFT);
    if (content->panel_names != NULL) {
        const double above = unit->cells ? 0.5 : unit->rule + (unit->row + unit->gap) / 2.0;
        write_text(on, unit, content->panel_names[panel], (point){area.x, area.y - above},
                   ALIGN_START);
    }
}

static void draw_color_bar(canvas *on, const arrangement *plan) {
    const size_t width = (size_t)plan->bar.width;
    const size_t height = (size_t)plan->bar.height * (plan->unit.cells ? 2 : 1);
    double *levels = calloc(width * height, sizeof *levels);
    if (levels == NULL) {
        canvas_lacks_memory(on);
        return;
    }
    for (size_t row = 0; row < height; row++) {
        for (size_t column = 0; column < width; column++) {
            levels[row * width + column] = (double)(height - row) - 0.5;
        }
    }
    const raster ramp = {.top_row = levels,
                         .stride = (ptrdiff_t)width,
                         .width = width,
                         .height = height,
                         .colors = on->request->colors,
                         .high = (double)height};
    on->kind->image(on, plan->bar, &ramp);
    free(levels);
    draw_frame(on, &plan->unit, plan->bar);
    draw_y_ticks(on, &plan->unit, &plan->bar_ticks, plan->bar, SIDE_RIGHT);
}

/* A lone curve needs no symbol, and on a terminal the pattern of a bar is its symbol. */
static void draw_key(const legend *entries, canvas *on, const metrics *unit, size_t entry,
                     point at) {
    double middle = at.x + unit->key / 2.0;
    if (entries->of_bars) {
        const int high = unit->cells ? 1 : unit->font * 4 / 5;
        const int width = unit->cells ? unit->key : high;
        const int x = (int)at.x + unit->key - width;
        on->kind->bar(on, entry, (box){x, (int)(at.y - high / 2.0), width, high}, high);
        middle = x - 1.8 * unit->symbol_radius;
    } else {
        const point ends[] = {at, {at.x + unit->key - 0.5, at.y}};
        on->kind->line(on, ends, 2, (stroke){symbol_ink(entry), 1.5 * unit->line_width, 1});
    }
    if (entries->count > 1 && !(entries->of_bars && unit->cells)) {
        on->kind->symbol(on, entry, (point){middle, at.y}, unit->symbol_radius);
    }
}

static void draw_legend(const legend *entries, canvas *on, const arrangement *plan) {
    const metrics *unit = &plan->unit;
    for (size_t i = 0; i < entries->count; i++) {
        const point at = plan->legend[i];
        draw_key(entries, on, unit, i, at);
        write_text(on, unit, entries->names[i],
                   (point){at.x + unit->key + ceil(unit->font / 2.0), at.y}, ALIGN_START);
    }
}

/* `upright` is how the caption is aligned where it cannot be turned. */
static void draw_side_caption(canvas *on, const metrics *unit, const char *caption, point at,
                              alignment upright) {
    canvas_text(on, caption, strlen(caption),
                (lettering){at, unit->font, unit->cells ? upright : ALIGN_MIDDLE, !unit->cells});
}

static void draw_margins(const figure *content, canvas *on, const arrangement *plan) {
    const metrics *unit = &plan->unit;
    title_draw(on, on->title, unit->title_font, unit->title_row, plan->title);
    draw_legend(&content->legend, on, plan);
    write_text(on, unit, plan->x_ticks.caption, plan->x_caption, ALIGN_MIDDLE);
    for (size_t i = 0; i < content->y_axis_count; i++) {
        const point at = {plan->y_caption.x, plan->y_caption.y + (int)i * plan->panel_step};
        draw_side_caption(on, unit, plan->y_ticks[i].caption, at, ALIGN_START);
    }
    if (content->color_bar != NULL) {
        draw_color_bar(on, plan);
        draw_side_caption(on, unit, plan->bar_ticks.caption, plan->bar_caption, ALIGN_END);
    }
}

static bool draw(const figure *content, canvas *on, arrangement *plan, const resources *limits) {
    arrange(content, on, plan);
    if (!picture_check_size((size_t)plan->width, (size_t)plan->height, sizeof(color), limits) ||
        !on->kind->begin(on, plan->width, plan->height)) {
        return false;
    }
    for (size_t panel = 0; panel < content->panels; panel++) {
        draw_panel(content, on, plan, panel);
    }
    if (!on->request->bare) {
        draw_margins(content, on, plan);
    }
    return true;
}

bool figure_write(const figure *content, const picture_request *request, const resources *limits) {
    canvas *on = NULL;
    if (!picture_check_panels(request, content->panels, 0, limits) ||
        !canvas_open(request, limits->report, &on)) {
        return false;
    }
    arrangement *plan = calloc(1, sizeof *plan);
    const bool drawn =
        plan != NULL ? draw(content, on, plan, limits) : report_no_memory(limits->report);
    free(plan);
    if (!drawn) {
        canvas_abandon(on);
        return false;
    }
    return canvas_commit(on);
}
