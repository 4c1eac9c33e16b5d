/* The font of the pictures, and the size of text in it. */
#ifndef PICTURE_TYPEFACE_H
#define PICTURE_TYPEFACE_H

#include "picture/cairo_library.h"

#define TYPEFACE_FAMILY "DejaVu Sans"

/* From the baseline to the middle of a digit, as a share of the font's size. */
#define TYPEFACE_MIDDLE 0.36

typedef struct {
    cairo_library cairo;
    cairo_t *ruler;
    bool on_pixels; /* letters are fitted to a grid of pixels */
} typeface;

/* `face` starts zeroed, and is closed even if this fails. Text is as text_clean leaves it. */
bool typeface_open(typeface *face, bool on_pixels, report *problems);
void typeface_close(typeface *face);

/* Makes `pen` write in this font. */
void typeface_select(const typeface *face, cairo_t *pen);

double typeface_width(const typeface *face, const char *text, int size);
bool typeface_has_letters(const typeface *face, const char *text);

/* Whether all that was done with `pen` worked. */
bool typeface_check(const typeface *face, cairo_t *pen, report *problems);

#endif
