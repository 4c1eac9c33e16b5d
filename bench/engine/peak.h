#ifndef BENCH_PEAK_H
#define BENCH_PEAK_H

#include "fft/fftk.h"
#include "fft/isa.h"

/* The operations a second that one core reaches in independent multiply-adds on the set's vectors,
 * each of which counts as two for each lane. */
double peak_flops(isa set, fftk_precision precision);

#endif
