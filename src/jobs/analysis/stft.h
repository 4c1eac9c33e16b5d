/* The short-time Fourier transform, from (…, samples) to (…, bins, frames). */
#ifndef JOBS_STFT_H
#define JOBS_STFT_H

#include "jobs/analysis/block_output.h"
#include "jobs/analysis/frame_options.h"

bool stft_run(source *input, const frame_options *options, const output_target *target,
              const resources *limits);

#endif
