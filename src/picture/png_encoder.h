/* Encoding PNG. */
#ifndef PICTURE_PNG_ENCODER_H
#define PICTURE_PNG_ENCODER_H

#include "base/report.h"
#include "picture/colormap.h"

typedef struct {
    size_t width, height;
    void (*paint_row)(void *context, size_t row, color *colors);
    void (*write)(void *context, const void *bytes, size_t count);
    void *context;
} png_picture;

/* As 8-bit RGB, with no date. */
bool png_encode(const png_picture *picture, report *problems);

#endif
