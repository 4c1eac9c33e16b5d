/* Picking among the builds of this layer's kernels. */
#ifndef TENSOR_DISPATCH_H
#define TENSOR_DISPATCH_H

#include "fft/isa.h"

static inline isa isa_in_use(void) {
    isa set = ISA_SCALAR;
    (void)isa_select(&set); /* a bad FFTK_ISA was refused at the start */
    return set;
}

#endif
