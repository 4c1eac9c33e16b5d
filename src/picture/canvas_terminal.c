/* A terminal: half blocks for pixels, Braille dots for lines, and box drawing for rules. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "picture/canvas.h"
#include "picture/symbol.h"
#include "picture/terminal_pen.h"

enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8 };
enum { DOT_COLUMNS = 2, DOT_ROWS = 4 };

/* The first of `letter`, `dots` and `arms` that is set shows. */
typedef struct {
    char letter[5];
    uint8_t dots, arms;
    color ink, paper;
} cell;

typedef struct {
    canvas base;
    int columns, rows;
    cell *cells;
    cell outside; /* takes what is drawn beyond the edges */
} terminal_canvas;

static terminal_canvas *own(canvas *on) {
    return (terminal_canvas *)on;
}

static cell *cell_at(canvas *on, int x, int y) {
    terminal_canvas *self = own(on);
    const bool inside = x >= 0 && x < self->columns && y >= 0 && y < self->rows;
    return inside ? &self->cells[(size_t)y * (size_t)self->columns + (size_t)x] : &self->outside;
}

static double text_width(canvas *on, const char *text, int size) {
    (void)on;
    (void)size;
    return (double)text_length(text);
}

static bool begin(canvas *on, int width, int height) {
    terminal_canvas *self = own(on);
    self->columns = (int)fmin(width, (double)on->request->terminal.columns);
    self->rows = height;
    free(self->cells);
    self->cells = calloc((size_t)self->columns * (size_t)height, sizeof *self->cells);
    return self->cells != NULL || report_no_memory(on->problems);
}

static void rule(canvas *on, box area, color ink) {
    (void)ink;
    for (int i = 1; i < area.width; i++) {
        cell_at(on, area.x + i - 1, area.y)->arms |= RIGHT;
        cell_at(on, area.x + i, area.y)->arms |= LEFT;
    }
    for (int i = 1; i < area.height; i++) {
        cell_at(on, area.x, area.y + i - 1)->arms |= DOWN;
        cell_at(on, area.x, area.y + i)->arms |= UP;
    }
}

static void dot(canvas *on, double x, double y, color ink) {
    static const uint8_t bits[DOT_ROWS][DOT_COLUMNS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    const int column = (int)fmax(0, x * DOT_COLUMNS);
    const int row = (int)fmax(0, y * DOT_ROWS);
    cell *at = cell_at(on, column / DOT_COLUMNS, row / DOT_ROWS);
    at->dots |= bits[row % DOT_ROWS][column % DOT_COLUMNS];
    at->ink = ink | COLORED;
}

static void line(canvas *on, const point *points, size_t count, stroke style) {
    dot(on, points[0].x, points[0].y, style.ink);
    for (size_t i = 1; i < count; i++) {
        const point from = points[i - 1];
        const point way = {points[i].x - from.x, points[i].y - from.y};
        const int steps = (int)ceil(fmax(fabs(way.x) * DOT_COLUMNS, fabs(way.y) * DOT_ROWS));
        for (int step = 1; step <= steps; step++) {
            dot(on, from.x + way.x * step / steps, from.y + way.y * step / steps, style.ink);
        }
    }
}

static void put_letter(cell *at, const char *letter, color ink) {
    *at = (cell){.ink = ink | COLORED};
    memcpy(at->letter, letter, strlen(letter));
}

static void draw_symbol(canvas *on, size_t symbol, point middle, double radius) {
    (void)radius;
    put_letter(cell_at(on, (int)middle.x, (int)middle.y), symbol_letter(symbol),
               symbol_ink(symbol));
}

/* The bars of the first signal end to an eighth of a cell. Those of the others have a pattern. */
static void bar(canvas *on, size_t symbol, box room, double height) {
    static const char *const eighths[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const patterns[] = {"░", "▓", "▒"};
    enum { PATTERNS = sizeof patterns / sizeof *patterns };
    const long total = symbol == 0 ? lround(8 * height) : 8 * lround(height);
    for (int row = 0; 8L * row < total; row++) {
        const long left = total - 8L * row;
        const char *letter = symbol == 0          ? eighths[left < 8 ? left - 1 : 7]
                             : symbol <= PATTERNS ? patterns[symbol - 1]
                                                  : symbol_letter(symbol);
        for (int x = room.x; x < room.x + room.width; x++) {
            put_letter(cell_at(on, x, room.y + room.height - 1 - row), letter, symbol_ink(symbol));
        }
    }
}

static void draw_text(canvas *on, const char *text, lettering style) {
    int x = (int)floor(style.at.x - (double)text_length(text) * (int)style.align / 2 + 0.5);
    for (const char *c = text; *c != '\0'; c = text_next(c)) {
        cell *at = cell_at(on, x++, (int)floor(style.at.y));
        *at = (cell){0};
        memcpy(at->letter, c, (size_t)(text_next(c) - c));
    }
}

static void draw_image(canvas *on, box area, const raster *image) {
    color *colors = calloc(image->width, sizeof *colors);
    if (colors == NULL) {
        canvas_lacks_memory(on);
        return;
    }
    for (int row = 0; row < 2 * area.height; row++) {
        raster_paint_row(image, (size_t)row, colors);
        for (int x = 0; x < area.width; x++) {
            cell *at = cell_at(on, area.x + x, area.y + row / 2);
            if (row % 2 == 0) {
                at->ink = colors[x] | COLORED;
            } else {
                put_letter(at, pen_two_pixels(&on->request->terminal, at->ink, colors[x]), at->ink);
                at->paper = colors[x] | COLORED;
            }
        }
    }
    free(colors);
}

static void print_shape(canvas *on, const cell *at) {
    static const char *const joints[] = {" ", "╵", "╷", "│", "╴", "┘", "┐", "┤",
                                         "╶", "└", "┌", "├", "─", "┴", "┬", "┼"};
    if (at->letter[0] != '\0') {
        canvas_print(on, "%s", at->letter);
    } else if (at->dots != 0) { /* U+2800 + dots */
        canvas_print(on, "\xe2%c%c", 0xa0 | at->dots >> 6, 0x80 | (at->dots & 0x3f));
    } else {
        canvas_print(on, "%s", joints[at->arms]);
    }
}

static bool is_blank(const cell *at) {
    return at->letter[0] == '\0' && at->dots == 0 && at->arms == 0;
}

static bool finish(canvas *on) {
    terminal_pen pen = {.on = on};
    for (int y = 0; y < own(on)->rows; y++) {
        int end = own(on)->columns;
        while (end > 0 && is_blank(cell_at(on, end - 1, y))) {
            end--;
        }
        for (int x = 0; x < end; x++) {
            const cell *at = cell_at(on, x, y);
            pen_set_colors(&pen, at->ink, at->paper);
            print_shape(on, at);
        }
        pen_set_colors(&pen, 0, 0);
        canvas_print(on, "\n");
    }
    own(on)->rows = 0; /* none is printed twice */
    return true;
}

static void release(canvas *on) {
    free(own(on)->cells);
}

const canvas_kind canvas_terminal = {
    .bytes = sizeof(terminal_canvas),
    .text_width = text_width,
    .begin = begin,
    .rule = rule,
    .line = line,
    .symbol = draw_symbol,
    .bar = bar,
    .text = draw_text,
    .image = draw_image,
    .finish = finish,
    .release = release,
};
