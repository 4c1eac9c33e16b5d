/* The cross spectra of a stimulus and a response, in frames that suit the two. */
#ifndef OPS_MEASURE_TRANSFER_SUMS_H
#define OPS_MEASURE_TRANSFER_SUMS_H

#include "ops/analysis/welch.h"

typedef struct {
    scaled_sums sums[CROSS_SUMS]; /* in FFT order; one allocation, which starts with the first */
    size_t size, frames;
    ptrdiff_t lag;    /* the frames of the response start so many samples later */
    bool is_of_hits;  /* each frame is a whole hit, and then… */
    double noise;     /* …this is what noise adds to each bin of the response's power */
    double explained; /* the share of that power that comes from the stimulus, beyond chance */
    double stimulus, response; /* log10 of their power in a frame */
} cross_spectra;

/* `asked` has only read its options, for a fresh stream. Unless it `counts_all`, they choose the
 * frames. Release the result whatever became of this. */
bool transfer_sum(const welch *asked, cross_spectra *result);
void cross_spectra_release(cross_spectra *result);

/* Of one bin, from 0 to 1. */
double cross_spectra_coherence(const cross_spectra *result, size_t bin);

#endif
