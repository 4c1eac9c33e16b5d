/* Colours for levels. */
#ifndef PICTURE_COLORMAP_H
#define PICTURE_COLORMAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t color; /* 0xRRGGBB */

/* The second four are the first four reversed. */
typedef enum {
    COLORMAP_MAGMA,
    COLORMAP_VIRIDIS,
    COLORMAP_INFERNO,
    COLORMAP_GRAY,
    COLORMAP_MAGMA_R,
    COLORMAP_VIRIDIS_R,
    COLORMAP_INFERNO_R,
    COLORMAP_GRAY_R
} colormap;

enum { COLOR_PAPER = 0xffffff };

enum { COLOR_MISSING = 0x80c0ff }; /* of NaN: a light blue that no map has */

/* A rectangle of levels, and how to colour them. */
typedef struct {
    const double *top_row;
    ptrdiff_t stride; /* from a row to the one below it */
    size_t width, height;
    size_t plane_step; /* from a red level to the green and on to the blue; 0 to use `colors` */
    colormap colors;
    bool logarithmic;
    double low, high; /* levels beyond these get the first and the last colour */
} raster;

/* Rows count from the top. */
void raster_paint_row(const raster *image, size_t row, color *colors);

/* 239 steps of a map, the colour of NaN, and 16 greys for text. A PNG of such indices is a third
 * of the size of one in RGB, and three times as fast to make. */
enum { PALETTE_COLORS = 256 };
void palette_fill(colormap colors, color palette[PALETTE_COLORS]);
uint8_t palette_nearest_gray(uint8_t brightness);
void raster_index_row(const raster *image, size_t row, uint32_t *indices);

static inline uint8_t color_red(color of) {
    return (uint8_t)(of >> 16);
}

static inline uint8_t color_green(color of) {
    return (uint8_t)(of >> 8);
}

static inline uint8_t color_blue(color of) {
    return (uint8_t)of;
}

#endif
