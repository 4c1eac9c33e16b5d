/* The members of a zip archive, through libzip. */
#ifndef FORMATS_ARRAYS_ZIP_H
#define FORMATS_ARRAYS_ZIP_H

#include "data/files/input.h"

typedef struct zip_reader zip_reader;

/* The input becomes a pipe of the member that is selected, and owns the reader. NULL after a
 * failure. */
zip_reader *zip_reader_open(input_file *input);

/* The archive's own bytes. */
const input_file *zip_reader_file(const zip_reader *self);

size_t zip_reader_count(const zip_reader *self);

/* It may be NULL. */
const char *zip_reader_name(const zip_reader *self, size_t index);

/* In any letter case. SIZE_MAX if there is none. */
size_t zip_reader_find(const zip_reader *self, const char *name);

/* *most is the size that the member claims, or all that it could unpack to if that is less. */
bool zip_reader_select(zip_reader *self, size_t index, size_t *most);

/* *got is less than `count` only at the end, where the checksum is compared. */
bool zip_reader_read(zip_reader *self, void *bytes, size_t count, size_t *got);

#endif
