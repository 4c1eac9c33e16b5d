/* What the tags of a TIFF's page say of its pixels. */
#ifndef FORMATS_IMAGES_TIFF_PAGE_H
#define FORMATS_IMAGES_TIFF_PAGE_H

#include "formats/images/orientation.h"
#include "formats/images/tiff_file.h"

typedef struct {
    image_shape shape; /* of one page */
    uint16_t bits;     /* of a sample */
    uint16_t samples;  /* of a pixel, with any alpha */
    bool has_separate_planes;
    bool is_negative; /* 0 is white */
    orientation turn;
    uint16_t *palette[3]; /* or NULL */
    unsigned palette_shift;
} tiff_page;

/* Of the page where the file stands. It holds until the file moves on. */
bool tiff_page_describe(tiff_file *file, tiff_page *page);

/* Whether that is a thumbnail, a level of a pyramid or a mask. */
bool tiff_page_is_auxiliary(const tiff_file *file);

/* Whether the page has smaller or larger ones below it, as a camera's raw file has. */
bool tiff_page_has_children(const tiff_file *file);

#endif
