#include "picture/waterfall.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/text.h"
#include "picture/canvas.h"
#include "picture/ticks.h"
#include "picture/title.h"

enum { AXES_ROWS = 3, TIME_COLUMNS = 9, RAMP_COLUMNS = 16, LINES_A_LABEL = 10, LABEL_COLUMNS = 8 };

/* Each line sets and clears its own modes, so that a job can be stopped and continued. The
 * farewell starts by cancelling any sequence that was cut short. */
#define BEFORE_LINE "\033[?25l\033[?7l\r\033[J" /* no cursor, no wrapping, and no old axes */
#define AFTER_LINE "\033[?7h"
#define FAREWELL "\030\033[0m\033[?7h\033[?25h\r"

struct waterfall {
    waterfall_spec spec;
    picture_request request; /* with the terminal as it is now */
    canvas *on;
    box pixels; /* of a line */
    size_t lines;
    bool has_new_scale;
    double labelled; /* the time that was last written */
    tick_set ticks;
};

bool waterfall_open(const waterfall_spec *spec, const picture_request *request, report *problems,
                    waterfall **opened) {
    waterfall *fall = calloc(1, sizeof *fall);
    if (fall == NULL) {
        return report_no_memory(problems);
    }
    fall->spec = *spec;
    fall->request = *request;
    if (!canvas_open(&fall->request, problems, &fall->on)) {
        free(fall);
        return false;
    }
    *opened = fall;
    return true;
}

/* The last column stays free, since erasing from it would take its character too. */
size_t waterfall_fit(waterfall *fall, terminal_view view) {
    const picture_request *request = &fall->request;
    const size_t margin = request->bare || view.columns < 3UL * TIME_COLUMNS ? 0 : TIME_COLUMNS;
    const size_t room = size_max(size_min(view.columns, PICTURE_MAX_SIDE), margin + 2) - margin - 1;
    const size_t width = request->width != 0 ? size_min(request->width, room) : room;
    fall->request.terminal = view;
    if ((int)width != fall->pixels.width) {
        ticks_choose(&fall->spec.frequency, (tick_room){(double)width, LABEL_COLUMNS, 1},
                     &fall->ticks);
    }
    fall->pixels = (box){(int)margin, 0, (int)width, 1};
    return width;
}

static void put_text(const waterfall *fall, const char *text, int x, int row, alignment align) {
    canvas_text(fall->on, text, strlen(text), (lettering){{x, row}, 1, align, false});
}

static int right_edge(const waterfall *fall) {
    return fall->pixels.x + fall->pixels.width;
}

/* Starts some rows of text, which print_rows ends. */
static bool begin_rows(const waterfall *fall, int rows) {
    return fall->on->kind->begin(fall->on, right_edge(fall), rows);
}

static bool print_rows(const waterfall *fall) {
    return fall->on->kind->finish(fall->on);
}

static void put_levels(const waterfall *fall, box area, const double *levels, ptrdiff_t stride) {
    const raster image = {.top_row = levels,
                          .stride = stride,
                          .width = (size_t)area.width,
                          .height = 2,
                          .colors = fall->request.colors,
                          .low = fall->spec.level.from,
                          .high = fall->spec.level.to};
    fall->on->kind->image(fall->on, area, &image);
}

/* At the right end of the row, if the frequency's caption leaves room for it. */
static void put_color_scale(const waterfall *fall, int row) {
    const axis *level = &fall->spec.level;
    char low[CAPTION_BYTES];
    char high[TICK_LABEL_BYTES];
    (void)snprintf(low, sizeof low, "%s %g ", level->name, level->from);
    (void)snprintf(high, sizeof high, " %g", level->to);
    const box ramp = {right_edge(fall) - (int)strlen(high) - RAMP_COLUMNS, row, RAMP_COLUMNS, 1};
    if (ramp.x - (int)text_length(low) <
        fall->pixels.x + (int)text_length(fall->ticks.caption) + 2) {
        return;
    }
    double levels[RAMP_COLUMNS];
    for (int i = 0; i < RAMP_COLUMNS; i++) {
        levels[i] = axis_value(level, (i + 0.5) / RAMP_COLUMNS);
    }
    put_text(fall, low, ramp.x, row, ALIGN_END);
    put_levels(fall, ramp, levels, 0);
    put_text(fall, high, ramp.x + ramp.width, row, ALIGN_START);
}

/* A label at an end of the axis is moved inward, so that it is whole. */
static bool print_axes(const waterfall *fall) {
    const int ruler = fall->spec.on_screen ? 0 : AXES_ROWS - 1;
    const int captions = AXES_ROWS - 1 - ruler;
    const box pixels = fall->pixels;
    if (!begin_rows(fall, AXES_ROWS)) {
        return false;
    }
    fall->on->kind->rule(fall->on, (box){pixels.x, ruler, pixels.width, 1}, 0);
    for (const tick *at = fall->ticks.at; at < fall->ticks.at + fall->ticks.count; at++) {
        const int x =
            pixels.x + (int)fmin(fmax(at->place * pixels.width + 1e-6, 0), pixels.width - 1);
        const int length = (int)text_length(at->label);
        if (length > 0) {
            put_text(fall, fall->spec.on_screen ? "┬" : "┴", x, ruler, ALIGN_START);
            put_text(fall, at->label,
                     (int)fmax(0, fmin(x - length / 2.0 + 0.5, right_edge(fall) - length)), 1,
                     ALIGN_START);
        }
    }
    put_text(fall, fall->ticks.caption, pixels.x, captions, ALIGN_START);
    put_color_scale(fall, captions);
    return print_rows(fall);
}

static bool print_heading(const waterfall *fall) {
    const char *title = fall->request.title;
    const int rows = title_lines(fall->on, title, 1, fall->pixels.width);
    if (rows > 0) {
        if (!begin_rows(fall, rows)) {
            return false;
        }
        title_draw(fall->on, title, 1, 1, fall->pixels);
    }
    return (rows == 0 || print_rows(fall)) && (fall->spec.on_screen || print_axes(fall));
}

/* At the first line of each second. */
static void put_time(waterfall *fall, double time) {
    char label[TICK_LABEL_BYTES];
    const double seconds = floor(time + 1e-6);
    if (fall->lines > 0 &&
        (fall->spec.has_rate ? seconds == fall->labelled : fall->lines % LINES_A_LABEL != 0)) {
        return;
    }
    fall->labelled = seconds;
    if (!fall->spec.has_rate) {
        (void)snprintf(label, sizeof label, time < 1e8 ? "%.0f" : "%.3g", time);
    } else if (seconds < 0) {
        (void)snprintf(label, sizeof label, "%.0f s", seconds);
    } else if (seconds >= 100 * 3600) {
        (void)snprintf(label, sizeof label, "%.1f h", seconds / 3600);
    } else {
        (void)snprintf(label, sizeof label, "%d:%02d:%02d", (int)seconds / 3600,
                       (int)seconds / 60 % 60, (int)seconds % 60);
    }
    put_text(fall, label, fall->pixels.x - 1, 0, ALIGN_END);
}

static bool print_line(waterfall *fall, const double *levels, double time) {
    if (!begin_rows(fall, 1)) {
        return false;
    }
    if (fall->pixels.x > 0) {
        put_time(fall, time);
    }
    put_levels(fall, fall->pixels, levels, fall->pixels.width);
    return print_rows(fall);
}

void waterfall_rescale(waterfall *fall, axis level) {
    const axis *old = &fall->spec.level;
    fall->has_new_scale = fall->lines > 0 && (level.from != old->from || level.to != old->to);
    fall->spec.level = level;
}

bool waterfall_add(waterfall *fall, const double *levels, double time) {
    const bool has_axes = !fall->request.bare;
    const bool on_screen = fall->spec.on_screen;
    canvas_print(fall->on, "%s", on_screen ? BEFORE_LINE : "");
    bool well = (fall->lines > 0 || !has_axes || print_heading(fall)) &&
                (!fall->has_new_scale || !has_axes || on_screen || print_axes(fall)) &&
                print_line(fall, levels, time);
    if (well && on_screen && has_axes) {
        well = print_axes(fall);
        canvas_print(fall->on, "\033[%dA", AXES_ROWS);
    }
    canvas_print(fall->on, "%s", on_screen ? AFTER_LINE : "");
    fall->lines++;
    return well && canvas_flush(fall->on);
}

bool waterfall_close(waterfall *fall, bool well) {
    if (fall == NULL) {
        return false;
    }
    if (fall->spec.on_screen && fall->lines > 0) {
        canvas_print(fall->on, "%s", waterfall_farewell(&fall->request));
        well = canvas_flush(fall->on) && well;
    }
    if (well) {
        well = canvas_commit(fall->on);
    } else {
        canvas_abandon(fall->on);
    }
    free(fall);
    return well;
}

const char *waterfall_farewell(const picture_request *request) {
    _Static_assert(AXES_ROWS == 3, "a line end for each row");
    return request->bare ? FAREWELL : FAREWELL "\n\n\n";
}
