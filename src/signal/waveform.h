/* Test signals. Each sample depends only on its place, so any stretch can be made alone. */
#ifndef SIGNAL_WAVEFORM_H
#define SIGNAL_WAVEFORM_H

#include <stdbool.h>

#include "signal/gaussian.h"

typedef enum { WAVE_SINE, WAVE_SWEEP, WAVE_NOISE, WAVE_IMPULSE } wave_kind;

/* The most samples that one call makes. */
enum { WAVE_RUN = 512 };

typedef struct {
    wave_kind kind;
    bool is_complex;  /* then a tone is exp(iφ), and not sin φ */
    double amplitude; /* the peak, or the RMS of noise */
    double rate;
    double frequency;     /* of a sine, or at the start of a sweep */
    double end_frequency; /* of a sweep, which reaches it after `length` samples */
    size_t length;
    uint64_t seed;
} wave_spec;

typedef struct {
    wave_spec spec;
    union {
        gaussian_table layers;
        struct {
            double cosine[WAVE_RUN], sine[WAVE_RUN];
        } turns;                /* of a sine, from the start of a run */
        double rises[WAVE_RUN]; /* of a sweep: exp(growth·n) − 1 */
    };
} waveform;

void waveform_prepare(waveform *wave, const wave_spec *spec);

/* Samples of one signal, with their parts interleaved. They must not cross a multiple of WAVE_RUN.
 * Only noise differs from signal to signal. */
void waveform_fill(const waveform *wave, size_t signal, size_t first, size_t count, double *parts);

#endif
