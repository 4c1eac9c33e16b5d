/* Draws a line from left to right into pixels, at a cost that follows the pixels that it covers.
 * cairo's general stroke takes a hundred times as long over a noisy signal, whose outline crosses
 * itself at every point. */
#ifndef PICTURE_LINE_COVERAGE_H
#define PICTURE_LINE_COVERAGE_H

#include "picture/canvas.h"

typedef struct {
    color *pixels;
    size_t stride; /* in pixels */
    int width, height;
    float *changes; /* height + 2 zeros, which are left as zeros */
} pixel_sheet;

/* As a round pen would. The x of the points never falls. */
void line_cover(const pixel_sheet *sheet, const point *points, size_t count, stroke style);

#endif
