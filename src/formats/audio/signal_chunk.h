/* fftk's own chunk in a WAV file, which holds what the header cannot. docs/formats.md gives its
 * layout. */
#ifndef FORMATS_AUDIO_SIGNAL_CHUNK_H
#define FORMATS_AUDIO_SIGNAL_CHUNK_H

#include "data/reading.h"
#include "data/sink_plan.h"

#define SIGNAL_CHUNK_NAME "fftk"
enum { SIGNAL_CHUNK_MOST_BYTES = 1 << 20 };

/* The size of the chunk's body, which is even. */
size_t signal_chunk_size(const old_signal *signal);

/* Fills that many bytes, for a file whose header has `header_rate`. */
void signal_chunk_store(const old_signal *signal, uint32_t header_rate, unsigned char *body);

/* Applies the body at `offset` to a fresh source that holds the file's channels. */
bool signal_chunk_apply(opened_file *from, size_t offset, size_t size);

#endif
