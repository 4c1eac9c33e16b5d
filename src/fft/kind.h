/* Questions about a kind of transform, for the engine and for the jobs that use it. */
#ifndef FFT_KIND_H
#define FFT_KIND_H

#include <stdbool.h>

#include "fft/fftk.h"

/* One side is real, so the other holds only length / 2 + 1 bins along the last listed axis. */
static inline bool kind_is_halved(fftk_kind kind) {
    return kind == FFTK_R2C || kind == FFTK_C2R;
}

/* A cosine or a sine transform, which is real on both sides. */
static inline bool kind_is_real_to_real(fftk_kind kind) {
    return kind >= FFTK_DCT1;
}

static inline bool kind_is_sine(fftk_kind kind) {
    return kind >= FFTK_DST1;
}

/* From 1 to 4, for a cosine or a sine transform. */
static inline unsigned kind_type(fftk_kind kind) {
    return 1 + (unsigned)(kind - FFTK_DCT1) % 4;
}

/* The period of the signal that such a transform stands for. The norms divide by it, or by its
 * root. For the Fourier kinds it is the length. */
static inline size_t kind_period(fftk_kind kind, size_t length) {
    return !kind_is_real_to_real(kind) ? length
           : kind == FFTK_DCT1         ? 2 * (length - 1)
           : kind == FFTK_DST1         ? 2 * (length + 1)
                                       : 2 * length;
}

#endif
