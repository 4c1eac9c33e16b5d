/* What follows the samples that a header declares: chunks and tags, another file, or more samples,
 * where a recorder died before it could put the size right. A pipe is judged as a file is. */
#ifndef FORMATS_AUDIO_TRAILER_H
#define FORMATS_AUDIO_TRAILER_H

#include "formats/audio/chunks.h"

typedef struct {
    const chunk_style *style; /* or NULL, if the format has no chunks */
    size_t offset;
    size_t size;
    size_t file_end; /* as the header declares it, or 0 */
    bool is_mpeg;    /* so that more frames are no other file */
} sample_span;

/* Whether at least `least` more bytes of samples follow. A pipe must be near the span's end, and
 * forgets nothing. */
bool trailer_is_samples(input_file *input, const sample_span *span, size_t least, bool *is_samples);

typedef struct {
    size_t end;   /* of the last chunk or tag */
    size_t next;  /* where another file starts, or 0 */
    chunk signal; /* fftk's own */
    chunk radio;  /* `auxi` */
} trailer;

/* Passes the chunks and tags. Fails if they are followed by much that could be sound. */
bool trailer_pass(input_file *input, const sample_span *span, trailer *found);

#endif
