/* Cutting signals into pieces of one length, from (…, samples) to (…, pieces, samples). */
#ifndef JOBS_ANALYSIS_PIECES_H
#define JOBS_ANALYSIS_PIECES_H

#include "io/source.h"

/* For a fresh input with a rate. The last piece is padded with zeros. `type` is a working type. */
bool pieces_stage(source **input, double seconds, dtype type);

#endif
