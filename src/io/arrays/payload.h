/* Elements that lie in the input one after another: the data of .npy, raw, SigMF and plain WAV. */
#ifndef IO_ARRAYS_PAYLOAD_H
#define IO_ARRAYS_PAYLOAD_H

#include "io/source_file.h"

typedef struct {
    layout layout; /* any one length may be LENGTH_UNKNOWN: the data decides it */
    byte_order bytes;
    size_t offset;
    size_t footer; /* bytes at the end of the file that are no data */

    /* Audio may end early, with a warning, and tags may follow it. */
    bool is_audio;
    size_t declared_bytes; /* of audio; SIZE_MAX: up to the end */
} payload;

bool payload_open(source_file *from, const payload *data);

/* `(channels, frames)` in Fortran order, or `(frames,)` for one channel. */
layout interleaved_layout(dtype type, size_t channels, size_t frames);

/* Whether four bytes could be the name of a RIFF chunk. */
bool is_chunk_name(const unsigned char *bytes);

#endif
