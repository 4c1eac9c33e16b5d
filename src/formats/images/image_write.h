/* The writer of every image format: it turns a tensor's planes into rows of pixels. */
#ifndef FORMATS_IMAGES_IMAGE_WRITE_H
#define FORMATS_IMAGES_IMAGE_WRITE_H

#include "data/sink_plan.h"
#include "data/writer.h"
#include "formats/images/image.h"

typedef struct {
    const char *shapes; /* for a refusal: what the format holds */
    size_t most_side;
    bool has_pages;
} image_limits;

/* For a format's plan. A stream's shape is checked when it ends. */
bool image_check_shape(const image_limits *limits, const char *name, const layout *delivered,
                       report *problems, const sink_plan *plan);

/* The first member of each kind of image writer. The kind sets `finish`. */
typedef struct image_writer image_writer;
struct image_writer {
    writer base;
    /* Each row of each page in turn. It may change the pixels. */
    bool (*put_row)(image_writer *self, void *pixels, size_t row);
    void (*release)(image_writer *self);
    image_shape shape;
    spool *page; /* of colour, whose planes come one after another */
    char *pixels;
    char *plane_row;
};

/* A zeroed writer of `size` bytes, or NULL after a failure. */
void *image_writer_create(const writer *model, size_t size, writer **opened);

#endif
