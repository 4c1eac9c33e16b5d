/* Questions about a kind of transform, for the engine and for the jobs that use it. */
#ifndef FFT_KIND_H
#define FFT_KIND_H

#include <stdbool.h>

#include "fft/fftk.h"

/* One side is real, so the other holds only length / 2 + 1 bins along the last listed axis. */
static inline bool kind_is_halved(fftk_kind kind) {
    return kind == FFTK_R2C || kind == FFTK_C2R;
}

#endif
