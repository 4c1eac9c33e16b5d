/* Morlet's wavelets, for the commands that give or draw them. */
#ifndef OPS_ANALYSIS_CWT_H
#define OPS_ANALYSIS_CWT_H

#include "data/stream.h"

enum { USUAL_WAVELET_CYCLES = 7 };

typedef struct {
    double lowest; /* in cycles per sample */
    double per_octave, cycles;
    size_t rows, hop;
    fftk_precision precision;
} wavelet_bank;

double wavelet_frequency(const wavelet_bank *bank, size_t row);

/* The standard deviation of a row's envelope, in samples. */
double wavelet_duration(const wavelet_bank *bank, size_t row);

/* Makes fresh signals (..., rows, frames), in Fortran order. The caller labels the two axes. */
bool wavelet_stage(stream *signal, const wavelet_bank *bank);

#endif
