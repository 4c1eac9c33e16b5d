/* Follows the strongest tone through overlapping frames, and adds up those in which it is steady.
 *
 * A run is a series of frames with one level and frequency. The frames at its ends may still touch
 * a start, a stop or a fade. There all else in them rises steeply, and so they are left out. A
 * click within a run counts. Runs of the same tone are added, and the tone with the most energy
 * wins. */
#ifndef SIGNAL_MEASURE_TONE_TRACK_H
#define SIGNAL_MEASURE_TONE_TRACK_H

#include "signal/scaling.h"

typedef struct {
    size_t bin;
    double tone, rest; /* powers, which stand for 2^exponent times as much */
    int exponent;
} frame_tone;

/* Of |X|² in FFT order, through PURITY_WINDOW. */
frame_tone frame_tone_of(fftk_precision precision, const void *power, size_t bins, bool is_complex,
                         int exponent);

typedef struct {
    scaled_sums power;
    size_t frames, runs;
    size_t first, last; /* frames */
    frame_tone tone;    /* of the first */
} frame_group;

typedef struct {
    frame_group best;

    frame_group run, rising; /* the rest is private */
    frame_tone previous;
    size_t seen;
} tone_track;

enum { TONE_TRACK_ARRAYS = 3 };

/* `memory` holds TONE_TRACK_ARRAYS times `bins`. */
void tone_track_start(tone_track *track, double *memory, size_t bins);
void tone_track_add(tone_track *track, fftk_precision precision, const void *power,
                    frame_tone tone);

/* After this, `best` is complete. It has no frames if no tone held for long enough. */
void tone_track_finish(tone_track *track);

#endif
