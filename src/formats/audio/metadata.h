/* What a recording holds beside its samples, and a rewrite in place would lose: see
 * input_leave_out. Padding, indexes and the name of an encoder are no loss. */
#ifndef FORMATS_AUDIO_METADATA_H
#define FORMATS_AUDIO_METADATA_H

#include "formats/audio/chunks.h"
#include "formats/audio/sound_file.h"

/* A chunk of WAV, Wave64, AIFF or CAF. */
bool metadata_note_chunk(input_file *input, const chunk *piece);

/* The blocks of the FLAC file at `start`, in a seekable input. *end is where they end. */
bool metadata_note_flac(input_file *input, size_t start, size_t *end);

/* The tags that libsndfile has found. */
void metadata_note_tags(const sound_file *file);

#endif
