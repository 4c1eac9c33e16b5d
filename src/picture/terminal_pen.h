/* The escape sequences that colour a terminal's characters. */
#ifndef PICTURE_TERMINAL_PEN_H
#define PICTURE_TERMINAL_PEN_H

#include "picture/canvas.h"

enum { COLORED = 1 << 24 }; /* without it, a colour is the terminal's own */

/* Starts with both colours 0. It writes to the canvas, as its request's terminal can show. */
typedef struct {
    canvas *on;
    color ink, paper;
} terminal_pen;

void pen_set_colors(terminal_pen *pen, color ink, color paper);

/* The character for a cell of two pixels, whose ink is the upper and whose paper is the lower.
 * Without colours it is a shade that is as dense as they are light. */
const char *pen_two_pixels(const terminal_view *view, color upper, color lower);

#endif
