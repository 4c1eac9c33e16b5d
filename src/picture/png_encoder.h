/* The one writer of PNG, for images and for drawn pictures. It writes no date. */
#ifndef PICTURE_PNG_ENCODER_H
#define PICTURE_PNG_ENCODER_H

#include "base/report.h"
#include "picture/colormap.h"

typedef struct {
    size_t width, height;
    const color *palette; /* or NULL: PALETTE_COLORS that the pixels index */
    bool is_gray;         /* otherwise red, green and blue, or an index */
    bool is_deep;         /* a sample has two bytes, the high one first */
    bool is_drawn;        /* in few colours, unlike a photograph */
    bool (*write)(void *context, const void *bytes, size_t count); /* it reports its failure */
    void *context;
} png_form;

typedef struct png_encoder png_encoder;

/* NULL after a failure. Nothing is written before the first row. */
png_encoder *png_encoder_open(const png_form *form, report *problems);

/* The rows come from the top, and the last one completes the file. */
bool png_encoder_put(png_encoder *self, const void *row);

/* It takes NULL. */
void png_encoder_close(png_encoder *self);

/* All three, for a drawn picture. `paint_row` gets the form's context, and gives colours or, with
 * a palette, indices. */
bool png_encode_drawing(png_form form,
                        void (*paint_row)(void *context, size_t row, uint32_t *pixels),
                        report *problems);

#endif
