/* The order in which a transform of prime length is a convolution. */
#ifndef FFT_STEPS_RADER_H
#define FFT_STEPS_RADER_H

#include "fft/steps/step.h"

/* The prime − 1 powers of its least generator. */
void generator_powers(uint32_t *powers, uint64_t prime) PRIVATE(generator_powers);

#endif
