/* Colours for levels. */
#ifndef PICTURE_COLORMAP_H
#define PICTURE_COLORMAP_H

#include <stddef.h>
#include <stdint.h>

typedef uint32_t color; /* 0xRRGGBB */

typedef enum { COLORMAP_MAGMA, COLORMAP_VIRIDIS, COLORMAP_INFERNO, COLORMAP_GRAY } colormap;

enum { COLORMAP_STEPS = 256 };

/* What NaN looks like: in none of the maps. */
enum { COLOR_MISSING = 0x80c0ff };

/* Levels at or below `low` get the first colour, and those at or above `high` the last. */
void colormap_paint(colormap map, double low, double high, const float *levels, size_t count,
                    color *colors);

#endif
