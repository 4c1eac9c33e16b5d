/* The reader and the writer of TIFF, which need libtiff. */
#ifndef FORMATS_IMAGES_TIFF_H
#define FORMATS_IMAGES_TIFF_H

#include "data/reading.h"
#include "data/writer.h"

bool tiff_open(opened_file *from);
bool tiff_writer_open(const writer *model, writer **opened);

#endif
