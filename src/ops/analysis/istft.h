/* The inverse short-time Fourier transform, from (…, bins, frames) to (…, samples). */
#ifndef OPS_ANALYSIS_ISTFT_H
#define OPS_ANALYSIS_ISTFT_H

#include "data/sink.h"
#include "ops/analysis/frame_options.h"
#include "ops/old/deliver.h"

typedef struct {
    frame_options frames;
    bool two_sided;
    size_t length;    /* 0: what the frames span, without their padding */
    const char *like; /* the file whose length that is, or NULL */
} istft_options;

bool istft_run(stream *input, const istft_options *options, const destination *target);

#endif
