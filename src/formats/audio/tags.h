/* The ID3 and APE tags that programs put before and after audio of any format. Those that are
 * passed are left out, in the sense of input_leave_out. */
#ifndef FORMATS_AUDIO_TAGS_H
#define FORMATS_AUDIO_TAGS_H

#include "data/files/input.h"

enum { TAG_HEAD_BYTES = 24 };

/* The size of the tag that starts with these bytes, or 0 if none does. */
size_t tag_size(const unsigned char head[TAG_HEAD_BYTES]);

/* In a seekable input: moves *offset past the tags that start there. */
bool tags_skip(input_file *input, size_t *offset);

/* In a seekable input: moves *end back before the tags that end there. */
bool tags_trim(input_file *input, size_t *end);

#endif
