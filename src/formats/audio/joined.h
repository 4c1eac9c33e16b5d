/* Files that follow one another in one input, as cat leaves them. */
#ifndef FORMATS_AUDIO_JOINED_H
#define FORMATS_AUDIO_JOINED_H

#include "data/files/input.h"

enum { JOINED_HEAD_BYTES = 16 };

/* Whether a file of audio starts with these bytes. The test is strict, so that samples fail it. */
bool joined_starts(const unsigned char *bytes, size_t count);

/* Samples often pass this test. */
static inline bool starts_mpeg_frame(const unsigned char bytes[2]) {
    return bytes[0] == 0xFF && bytes[1] >= 0xE0;
}

/* Whether a run of MP3 frames starts at `offset`. */
bool joined_starts_mp3(input_file *input, size_t offset, bool *starts);

/* In a seekable input: the first such file from `offset` on, or else the input's size. It seeks
 * WAV, AIFF, FLAC, Ogg and the formats whose headers start with `letter`. */
bool joined_find(input_file *input, size_t offset, int letter, size_t *found);

/* Fails, for a file at `offset` that cannot continue the signal before it. */
bool joined_refuse(const input_file *input, size_t offset);

#endif
