#include "picture/terminal_pen.h"

enum { SELECT_INK = 38, SELECT_PAPER = 48 };

/* xterm's colours from 16 on are a cube of 6×6×6, and then 24 greys. */
enum { FIRST_OF_CUBE = 16, FIRST_GRAY = 232, LAST_GRAY = 255 };

static int nearest_step(int part) {
    return part < 48 ? 0 : part <= 115 ? 1 : (part - 36) / 40;
}

static int step_level(int step) {
    return step == 0 ? 0 : 55 + 40 * step;
}

static int distance(color wanted, int red, int green, int blue) {
    red -= color_red(wanted);
    green -= color_green(wanted);
    blue -= color_blue(wanted);
    return red * red + green * green + blue * blue;
}

static int nearest_indexed(color wanted) {
    const int red = nearest_step(color_red(wanted));
    const int green = nearest_step(color_green(wanted));
    const int blue = nearest_step(color_blue(wanted));
    const int sum = color_red(wanted) + color_green(wanted) + color_blue(wanted);
    const int step = sum > 3 * 238 ? LAST_GRAY - FIRST_GRAY : (sum - 10) / 30;
    const int gray = 8 + 10 * step;
    return distance(wanted, gray, gray, gray) <
                   distance(wanted, step_level(red), step_level(green), step_level(blue))
               ? FIRST_GRAY + step
               : FIRST_OF_CUBE + 36 * red + 6 * green + blue;
}

static void change_color(canvas *on, int select, color *current, color wanted) {
    const terminal_view *view = &on->request->terminal;
    if (wanted == *current || view->no_color) {
        return;
    }
    *current = wanted;
    if (wanted == 0) {
        canvas_print(on, "\033[%dm", select + 1);
    } else if (view->true_color) {
        canvas_print(on, "\033[%d;2;%d;%d;%dm", select, color_red(wanted), color_green(wanted),
                     color_blue(wanted));
    } else {
        canvas_print(on, "\033[%d;5;%dm", select, nearest_indexed(wanted));
    }
}

void pen_set_colors(terminal_pen *pen, color ink, color paper) {
    change_color(pen->on, SELECT_INK, &pen->ink, ink);
    change_color(pen->on, SELECT_PAPER, &pen->paper, paper);
}

static int lightness(color of) {
    return (3 * color_red(of) + 6 * color_green(of) + color_blue(of)) / 10;
}

const char *pen_two_pixels(const terminal_view *view, color upper, color lower) {
    static const char *const shades[] = {" ", "░", "▒", "▓", "█"};
    enum { SHADES = sizeof shades / sizeof *shades };
    const int lighter = lightness(lightness(upper) > lightness(lower) ? upper : lower);
    return view->no_color ? shades[lighter * SHADES / 256] : "▀";
}
