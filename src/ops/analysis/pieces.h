/* Cutting signals into pieces of one length, from (…, samples) to (…, pieces, samples). */
#ifndef OPS_ANALYSIS_PIECES_H
#define OPS_ANALYSIS_PIECES_H

#include "data/stream.h"

/* For a fresh input with a rate. The last piece is padded with zeros.
 * A piece is labelled with the time of its start, and its samples count from there. */
bool pieces_cut(stream *input, double seconds);

#endif
