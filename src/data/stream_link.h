/* For the streams of data/ that pass `pour` on to the stream within them. */
#ifndef DATA_STREAM_LINK_H
#define DATA_STREAM_LINK_H

#include "data/stream.h"

/* As stream_wrap, but an inner stream that can only be poured stays so. */
void *stream_link(stream *self, const stream_methods *methods, size_t state_bytes);

#endif
