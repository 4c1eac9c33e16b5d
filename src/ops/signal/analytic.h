/* The analytic signal, as SciPy's hilbert, and its magnitude. */
#ifndef OPS_SIGNAL_ANALYTIC_H
#define OPS_SIGNAL_ANALYTIC_H

#include "data/stream.h"

typedef struct {
    bool is_envelope; /* the magnitude alone; of a complex signal, its own */
    fftk_precision precision;
} analytic_options;

/* Replaces *input, which is fresh, by the result. A real signal is read to its end first. */
bool analytic_stage(stream **input, const analytic_options *options);

#endif
