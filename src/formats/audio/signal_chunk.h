/* fftk's own chunk in a WAV file, which holds what the header cannot. docs/labels.md gives its
 * layout. */
#ifndef FORMATS_AUDIO_SIGNAL_CHUNK_H
#define FORMATS_AUDIO_SIGNAL_CHUNK_H

#include "data/reading.h"
#include "formats/recording.h"

#define SIGNAL_CHUNK_NAME "fftk"
enum { SIGNAL_CHUNK_MOST_BYTES = 1 << 20 };

/* Whether a chunk has room for the names and the units. */
bool signal_chunk_holds_texts(const recording *signal);

/* The body, in the arena, for a file whose header has `header_rate`. Its size is even. It has the
 * lowest version that holds the labels. NULL after a failure. */
const unsigned char *signal_chunk_make(const writer *output, const recording *signal,
                                       uint32_t header_rate, size_t *size);

/* From the first 32 bytes of a body. It is the same for files that can be parts of one signal, so
 * it ignores where they start, and is 0 if the chunk says no more than that. */
uint64_t signal_chunk_digest(const unsigned char *body);

/* Applies the body at `offset` to a fresh stream that holds the file's channels. */
bool signal_chunk_apply(opened_file *from, size_t offset, size_t size);

#endif
