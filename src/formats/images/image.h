/* The reader of every image format. A decoder gives pixels in the order that its file has them,
 * and they are sorted into the planes of one page, in memory or in a spool. */
#ifndef FORMATS_IMAGES_IMAGE_H
#define FORMATS_IMAGES_IMAGE_H

#include "data/reading.h"

enum { COLOR_PLANES = 3 };

/* The tensor has an axis of pages, and one of planes, only where there are several. */
typedef struct {
    dtype type;
    size_t pages, planes, height, width;
} image_shape;

/* The first member of each kind of image reader. */
typedef struct image image;
struct image {
    file_reader base;
    bool (*decode_next)(image *self); /* for several pages: puts the one after the one held */
    void (*release)(image *self);     /* may be NULL */
    image_shape shape;                /* as it is stored */
    size_t held;                      /* which page */
    spool *page;
    char *row; /* scratch */
};

/* A zeroed reader of `size` bytes, which the source will close. NULL if there is no memory. */
void *image_push(opened_file *from, size_t size);

/* Checks the shape, and makes room for a page. The caller then puts the first one. */
bool image_begin(image *self, const image_shape *shape);

/* Pixels of one row. */
typedef struct {
    const void *samples;
    size_t count;
    size_t samples_each;  /* of which the first `planes` are kept… */
    size_t plane, planes; /* …for the planes from this one on */
    size_t row, column;
    size_t skipped; /* the columns between two of the pixels */
} pixel_run;

bool image_put(image *self, const pixel_run *run);

/* Fails, for an image whose colours are neither grey nor RGB. */
bool image_refuse_colors(const input_file *input, const char *colors);

#endif
