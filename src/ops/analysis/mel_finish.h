/* For mel.c: the steps that need all the levels to be known. */
#ifndef OPS_ANALYSIS_MEL_FINISH_H
#define OPS_ANALYSIS_MEL_FINISH_H

#include "ops/analysis/mel.h"
#include "ops/old/deliver.h"

/* Whether the options ask for any of them. */
bool mel_needs_finish(const mel_options *options);

/* Drops the last frame, floors the levels below their greatest, and takes their cosine transform,
 * as far as the options say. `levels` is seekable and in Fortran order. Whisper's come in dB. */
bool mel_finish(stream *levels, const mel_options *options, const destination *target);

#endif
