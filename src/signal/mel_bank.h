/* Triangular filters, evenly spaced on a mel scale, over the bins of a real signal. */
#ifndef SIGNAL_MEL_BANK_H
#define SIGNAL_MEL_BANK_H

#include "base/report.h"
#include "signal/kernels.h"
#include "signal/mel_scale.h"

typedef enum { MEL_EQUAL_AREA, MEL_EQUAL_HEIGHT } mel_norm;

typedef struct {
    size_t mels;
    double fmin, fmax; /* the feet of the outer filters, in hertz */
    mel_scale scale;
    mel_norm norm;
    bool is_straight_in_mels; /* the triangles' sides; otherwise they are straight in hertz */
} mel_spec;

typedef struct {
    const signal_kernels *kernels;
    size_t mels;
    size_t empty; /* filters so narrow that they fall between bins */
    filter_band *bands;
    void *weights;
} mel_bank;

/* For frames of `size` samples. Release it after a failure too. */
bool mel_bank_create(mel_bank *bank, const mel_spec *spec, size_t size, double rate,
                     fftk_precision precision, report *problems);
void mel_bank_release(mel_bank *bank);

/* The frequency at which a filter is highest. */
double mel_bank_peak(const mel_spec *spec, size_t mel);

/* From the power of one frame. */
void mel_bank_apply(const mel_bank *bank, void *mels, const void *power);

#endif
