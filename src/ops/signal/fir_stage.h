/* The stage that convolves every signal with one filter. */
#ifndef OPS_SIGNAL_FIR_STAGE_H
#define OPS_SIGNAL_FIR_STAGE_H

#include "data/stream.h"

typedef struct {
    const char *subject; /* of the refusal if the filter is beyond the budget */
    size_t taps;
    bool is_complex; /* the taps; then so is the input */
    fftk_precision precision;
    /* The taps are odd, and the result has no delay and the input's length: the ends are extended
     * by odd reflection. Otherwise it is the part that needs no extension, of an input that is
     * no shorter than the filter. */
    bool is_centred;
    size_t longest_hop; /* the results that may be held back, to be made together */
    double center_frequency;

    /* Writes the taps, once it is known that they fit. */
    bool (*design)(const void *context, size_t taps, const resources *limits, double *parts);
    const void *context;
} fir_request;

/* Replaces input, which is fresh, by the result. */
bool fir_stage(stream *input, const fir_request *request);

#endif
