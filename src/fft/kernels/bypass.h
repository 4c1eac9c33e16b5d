/* Stores that go straight to memory. An ordinary store first reads its cache line, which doubles
 * the traffic of a scattered sweep. This pays only where an element fills whole lines. */
#ifndef FFT_KERNELS_BYPASS_H
#define FFT_KERNELS_BYPASS_H

#include "fft/kernels/split.h"

#if VECTOR_BYTES == 64 && defined(__AVX512F__)
#define BYPASS_STORE(to, value) _mm512_stream_ps((float *)(to), (__m512)(value))
#elif VECTOR_BYTES == 32 && defined(__AVX__)
#define BYPASS_STORE(to, value) _mm256_stream_ps((float *)(to), (__m256)(value))
#endif

#ifdef BYPASS_STORE
#include <immintrin.h>

enum { CAN_BYPASS = 1 };

/* Clang would merge these stores with the ordinary ones of another branch, into ordinary ones. */
KERNEL void keep_branch(void) {
#ifdef __clang__
    __asm__ volatile("");
#endif
}

KERNEL void bypass_put(cvec *to, cvec value) {
    keep_branch();
    BYPASS_STORE(&to->re, value.re);
    BYPASS_STORE(&to->im, value.im);
    keep_branch();
}

/* Before another thread may read them. */
KERNEL void bypass_finish(void) {
    _mm_sfence();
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
