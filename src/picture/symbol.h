/* What tells one curve from another: a colour, and a shape for those who do not see colours. */
#ifndef PICTURE_SYMBOL_H
#define PICTURE_SYMBOL_H

#include "picture/colormap.h"
#include "picture/geometry.h"

/* Symbols are numbered from 0, and repeat after this many. */
enum { MOST_SYMBOLS = 20, MOST_SYMBOL_CORNERS = 16 };

color symbol_ink(size_t symbol);

/* A hollow symbol is white with an edge of its ink, and any other is the reverse. */
bool symbol_is_hollow(size_t symbol);

/* Gives the number of corners. */
size_t symbol_outline(size_t symbol, point middle, double radius,
                      point corners[MOST_SYMBOL_CORNERS]);

/* For a terminal: one character. */
const char *symbol_letter(size_t symbol);

#endif
