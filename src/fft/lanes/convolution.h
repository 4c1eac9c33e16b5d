/* A cyclic convolution in each lane, on passes built FOR_CONVOLUTION. */
#ifndef FFT_LANES_CONVOLUTION_H
#define FFT_LANES_CONVOLUTION_H

#include "fft/lanes/passes.h"

typedef struct {
    const passes *core;
    const void *spectrum;
    bool is_common; /* the spectrum has one complex number for all lanes, not an element */
} convolution;

/* Turns a sequence into its spectrum, in the order that convolution_run needs. */
void convolution_spectrum(const passes *core, void *data, workers threads)
    PRIVATE(convolution_spectrum);

/* The result is `length` times too large, and has its real and imaginary parts swapped. */
void convolution_run(const convolution *filter, void *data, workers threads)
    PRIVATE(convolution_run);

#endif
