/* Where a WAV's samples end, and what follows them. A recorder may start a new header in
 * mid-stream, as arecord does at 2 GiB, and cat joins files with their headers. */
#ifndef IO_AUDIO_WAV_END_H
#define IO_AUDIO_WAV_END_H

#include "io/audio/wav.h"

enum { WAV_SEARCH_BYTES = 1 << 16 }; /* no frame is longer */

/* For data of unknown size: searches `count` bytes, after the first `searched`, for another header
 * and for the end of the input. If either is there, it sets the size. `block` is scratch for that
 * many bytes. */
bool wav_search_end(input_file *input, wav_contents *wav, size_t searched, size_t count,
                    unsigned char *block);

/* In a seekable input: makes the size of the data known, if it is not. */
bool wav_find_end(input_file *input, wav_contents *wav);

/* Passes the chunks and tags after the data, and warns of anything else. *header is the offset of
 * the WAV that follows, or 0. */
bool wav_find_next(input_file *input, const wav_contents *wav, size_t *header);

#endif
