/* Stores that go straight to memory. An ordinary store first reads its cache line, which doubles
 * the traffic of a scattered sweep. This pays only where an element fills whole lines. */
#ifndef FFT_KERNELS_BYPASS_H
#define FFT_KERNELS_BYPASS_H

#include "fft/kernels/split.h"
#include "fft/kernels/x86.h"

#ifdef X86_STREAM
enum { CAN_BYPASS = 1 };

/* Clang would merge these stores with the ordinary ones of another branch, into ordinary ones. */
KERNEL void keep_branch(void) {
#ifdef __clang__
    __asm__ volatile("");
#endif
}

KERNEL void bypass_put(cvec *to, cvec value) {
    keep_branch();
    X86_STREAM(&to->re, value.re);
    X86_STREAM(&to->im, value.im);
    keep_branch();
}

/* Before another thread may read them. */
KERNEL void bypass_finish(void) {
    X86_FENCE();
}
#else
enum { CAN_BYPASS = 0 };

KERNEL void bypass_put(cvec *to, cvec value) {
    cvec_put(to, value);
}

KERNEL void bypass_finish(void) {
}
#endif

#endif
