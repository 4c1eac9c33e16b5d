/* Takes a straight line and the steady sinusoids out of a stretch of a real signal, so that they
 * can be continued past its last sample. A fit to the whole stretch finds a tone that is far weaker
 * than what surrounds it, and one with thousands of samples to a period. */
#ifndef SIGNAL_STEADY_TONES_H
#define SIGNAL_STEADY_TONES_H

#include "signal/frame_fft.h"
#include "signal/kernels.h"
#include "signal/prediction_kernels.h"

enum { MOST_STEADY_TONES = 24 };

/* Re(amplitude·exp(i·step·t)), where t counts samples from the middle of the stretch. */
typedef struct {
    root amplitude;
    double step;
} steady_tone;

typedef struct {
    double level, slope;
    size_t count;
    steady_tone tones[MOST_STEADY_TONES];
} steady_part;

/* For stretches of one length. Many threads may share it. */
typedef struct {
    size_t length;
    double *taper, *near_taper; /* the second weighs the samples from near_first on */
    size_t near_first;
    double weight, near_weight, spread; /* Σw of each, and Σw·t² of the first */
    frame_fft spectrum;
    const prediction_kernels *kernels;
    const signal_kernels *singles;
    size_t held_bytes, room_bytes;
} tone_fitter;

/* Release it after a failure too. */
bool tone_fitter_create(tone_fitter *self, size_t length, const resources *limits);
void tone_fitter_release(tone_fitter *self);

/* Leaves the rest in `samples`, which are finite, near 1 in size, and followed by zeros up to a
 * whole run. The line is the same for a stretch and its reverse. `room` is aligned to a cache line.
 */
void steady_part_take(const tone_fitter *self, double *samples, void *room, steady_part *found);

#endif
