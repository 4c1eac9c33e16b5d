/* The inverse short-time Fourier transform, from (…, bins, frames) to (…, samples). */
#ifndef JOBS_ISTFT_H
#define JOBS_ISTFT_H

#include "io/sink.h"
#include "jobs/analysis/frame_options.h"

typedef struct {
    frame_options frames;
    bool two_sided;
    size_t length;    /* 0: what the frames span, without their padding */
    const char *like; /* the file whose length that is, or NULL */
} istft_options;

bool istft_run(source *input, const istft_options *options, const destination *target);

#endif
