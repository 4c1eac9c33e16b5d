/* The short-time Fourier transform, from (…, samples) to (…, bins, frames). */
#ifndef OPS_ANALYSIS_STFT_H
#define OPS_ANALYSIS_STFT_H

#include "ops/analysis/frame_options.h"

bool stft_stage(stream *input, const frame_options *options);

#endif
