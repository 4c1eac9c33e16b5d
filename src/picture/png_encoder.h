/* Encoding PNG. */
#ifndef PICTURE_PNG_ENCODER_H
#define PICTURE_PNG_ENCODER_H

#include "base/report.h"
#include "picture/colormap.h"

typedef struct {
    size_t width, height;
    const color *palette; /* PALETTE_COLORS that the pixels index; NULL if they are colours */
    void (*paint_row)(void *context, size_t row, uint32_t *pixels);
    void (*write)(void *context, const void *bytes, size_t count);
    void *context;
} png_picture;

/* With no date. */
bool png_encode(const png_picture *picture, report *problems);

#endif
