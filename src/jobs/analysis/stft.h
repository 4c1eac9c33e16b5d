/* The short-time Fourier transform, from (…, samples) to (…, bins, frames). */
#ifndef JOBS_ANALYSIS_STFT_H
#define JOBS_ANALYSIS_STFT_H

#include "jobs/analysis/frame_options.h"

bool stft_stage(source **input, const frame_options *options);

#endif
