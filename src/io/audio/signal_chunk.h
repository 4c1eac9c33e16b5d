/* fftk's own chunk in a WAV file, which holds what the header cannot. docs/formats.md gives its
 * layout. */
#ifndef IO_AUDIO_SIGNAL_CHUNK_H
#define IO_AUDIO_SIGNAL_CHUNK_H

#include "io/source_file.h"

#define SIGNAL_CHUNK_NAME "fftk"
enum { SIGNAL_CHUNK_MOST_BYTES = 1 << 20 };

/* The size of the chunk's body, which is even. */
size_t signal_chunk_size(const source_info *signal);

/* Fills that many bytes, for a file whose header has `header_rate`. */
void signal_chunk_store(const source_info *signal, uint32_t header_rate, unsigned char *body);

/* Applies the body at `offset` to a fresh source that holds the file's channels. */
bool signal_chunk_apply(source_file *from, size_t offset, size_t size);

#endif
