/* A file of any format inside gzip, xz, Zstandard or bzip2. */
#ifndef FORMATS_COMPRESSED_COMPRESSED_H
#define FORMATS_COMPRESSED_COMPRESSED_H

#include "data/files/feed.h"
#include "data/reading.h"

/* The length of the path without an extension such as .gz. */
size_t compressed_inner_length(const char *path);

/* If the first bytes are those of a compression, from->input becomes what is inside. `format` is
 * what the options and the inner name say of that. */
bool compressed_unwrap(opened_file *from, const file_format *format, bool is_named_compressed);

/* The rest is for the decompressors. */

typedef struct {
    feed base;
    const char *program; /* which unpacks such files */
    size_t taken, given; /* bytes */
    unsigned char in[COPY_BYTES];
} decompressor;

/* Puts the next bytes of the source in `in`. There are none at its end. */
bool decompressor_take(decompressor *self, size_t *got);
bool decompressor_give(decompressor *self, const void *bytes, size_t count);

/* `cause` may be NULL. */
bool decompressor_fail(const decompressor *self, const char *cause);

bool gzip_decompress(feed *base);

/* Whether the input goes on as gzip does, past its three first bytes. */
bool gzip_is_likely(input_file *input, bool *is_likely);

/* Starts a decompressor of the other three. */
bool libarchive_start(input_file *input, const file_format *compression, const char *program);

#endif
