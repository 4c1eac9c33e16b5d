/* What the tool needs of plans beyond the public interface. */
#ifndef FFT_ESTIMATE_H
#define FFT_ESTIMATE_H

#include "base/private.h"
#include "fft/fftk.h"

/* The bytes of tables and of work, without allocating either. SIZE_MAX if there can be no plan. */
size_t plan_memory_estimate(const fftk_spec *spec) PRIVATE(plan_memory_estimate);
size_t nufft_memory_estimate(const fftk_nufft_spec *spec) PRIVATE(nufft_memory_estimate);

/* As fftk_plan_destroy, for a plan that the next block or file may want again: however large it
 * is, it stays until another is made or destroyed. */
void plan_set_aside(fftk_plan *plan) PRIVATE(plan_set_aside);

#endif
