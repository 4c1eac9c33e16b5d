/* Elements that lie in the input one after another: the data of .npy, raw and SigMF. */
#ifndef FORMATS_ARRAYS_PAYLOAD_H
#define FORMATS_ARRAYS_PAYLOAD_H

#include "data/reading.h"

typedef struct {
    layout layout; /* any one length may be LENGTH_UNKNOWN: the data decides it */
    byte_order bytes;
    size_t offset;
    size_t footer;    /* bytes at the end of the file that are no data */
    bool is_unsigned; /* 2^(bits − 1) is taken from each part; `bytes` must not be BYTES_NATIVE */
    bool is_member;   /* so other arrays may follow */
    /* Or NULL. More data then puts the shape in doubt, and this is the advice of the refusal. */
    const char *advice_on_surplus;
} payload;

bool payload_open(opened_file *from, const payload *data);

/* The path of the file `name` in the directory of `path`. NULL if there is no memory. */
char *payload_path_beside(const char *path, const char *name);

/* `(channels, frames)` in Fortran order, or `(frames,)` for one channel. */
layout interleaved_layout(dtype type, size_t channels, size_t frames);

#endif
