/* The tag Orientation of TIFF and Exif, which tells a viewer to turn or mirror the pixels. */
#ifndef FORMATS_IMAGES_ORIENTATION_H
#define FORMATS_IMAGES_ORIENTATION_H

#include "formats/images/image.h"

/* What shows the stored pixels upright. All false leaves them as they are. */
typedef struct {
    bool reverses_rows;
    bool reverses_columns;
    bool transposes; /* after the reversals */
} orientation;

/* A value outside 1 to 8 changes nothing, as in a viewer. */
orientation orientation_of_tag(unsigned value);

/* Of Exif data, with or without its "Exif" mark. Damaged data changes nothing. */
orientation orientation_in_exif(const unsigned char *bytes, size_t size);

/* Turns the page that has just been put, and gives the tensor the sides that are shown. */
bool image_orient(image *self, orientation turn);

#endif
