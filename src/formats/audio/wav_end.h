/* Where a WAV's samples end, and what follows them. A recorder may start a new header in
 * mid-stream, as arecord does at 2 GiB, and cat joins files with their headers. */
#ifndef FORMATS_AUDIO_WAV_END_H
#define FORMATS_AUDIO_WAV_END_H

#include "formats/audio/wav.h"

enum { WAV_SEARCH_BYTES = 1 << 16 }; /* no frame is longer */

/* For data of unknown size: searches `count` bytes, after the first `searched`, for another header
 * and for the end of the input. If either is there, it sets the size. `block` is scratch for that
 * many bytes. */
bool wav_search_end(input_file *input, wav_contents *wav, size_t searched, size_t count,
                    unsigned char *block);

/* Makes a known size unknown, if samples follow it. A pipe must stand at the last whole frame. */
bool wav_drop_stale_size(input_file *input, wav_contents *wav);

/* In a seekable input: makes the size of the data the true one. */
bool wav_find_end(input_file *input, wav_contents *wav);

/* Passes the chunks and tags after the data, and takes in those that describe it. *header is the
 * offset of the file that follows, or 0. */
bool wav_find_next(input_file *input, wav_contents *wav, size_t *header);

#endif
