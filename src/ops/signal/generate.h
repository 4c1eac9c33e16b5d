/* Tones, sweeps, noise and impulses, as a source. */
#ifndef OPS_SIGNAL_GENERATE_H
#define OPS_SIGNAL_GENERATE_H

#include "data/stream.h"
#include "signal/waveform.h"

typedef struct {
    wave_spec wave;
    bool is_pink;  /* of noise */
    layout tensor; /* of a working type, in C order; its rank is not 0 */
    double rate;   /* 0 for none */
} generate_request;

/* The caller closes *made, which starts as NULL, also after a failure. */
bool generate_open(const generate_request *request, const resources *limits, stream **made);

#endif
