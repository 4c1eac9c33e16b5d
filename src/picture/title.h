/* A title, broken into lines where it is too long or has a line end. */
#ifndef PICTURE_TITLE_H
#define PICTURE_TITLE_H

#include "picture/canvas.h"

/* Takes NULL. */
int title_lines(canvas *on, const char *title, int size, int width);

/* Centred in `area`, from its top. */
void title_draw(canvas *on, const char *title, int size, int row, box area);

#endif
