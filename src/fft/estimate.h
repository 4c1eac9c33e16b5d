/* What a plan would need, for a caller with a memory budget. */
#ifndef FFT_ESTIMATE_H
#define FFT_ESTIMATE_H

#include "base/private.h"
#include "fft/fftk.h"

/* The bytes of tables and of work, without allocating either. SIZE_MAX if there can be no plan. */
size_t plan_memory_estimate(const fftk_spec *spec) PRIVATE(plan_memory_estimate);
size_t nufft_memory_estimate(const fftk_nufft_spec *spec) PRIVATE(nufft_memory_estimate);

#endif
