/* The stimulus and the response, as the first two signals of one stream. */
#ifndef OPS_MEASURE_TRANSFER_PAIR_H
#define OPS_MEASURE_TRANSFER_PAIR_H

#include <complex.h>

#include "data/stream.h"

enum { STIMULUS, RESPONSE, SIDES };

/* Some samples of one of the two, from a seekable stream. */
bool pair_read(stream *both, size_t side, size_t first, size_t count, double complex *samples);

/* Another stream of a seekable one: at most `length` samples, with the response `lag` earlier. */
stream *pair_aligned(stream *both, ptrdiff_t lag, size_t length);

/* A seekable stream of the first `length` samples of a fresh one of a working type. A pipe stays
 * fresh, and can then be aligned in place, by less than that length. */
stream *pair_head(stream *both, size_t length);
void pair_align_pipe(stream *both, ptrdiff_t lag);

#endif
