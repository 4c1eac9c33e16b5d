/* Window, transform and power for a run of frames, a few at a time so that they stay in cache. */
#ifndef SIGNAL_ANALYSER_H
#define SIGNAL_ANALYSER_H

#include "base/resources.h"
#include "signal/window.h"
#include "tensor/dtype.h"

typedef enum { DETREND_NONE, DETREND_MEAN, DETREND_LINEAR } detrend_mode;
typedef enum { AVERAGE_MEAN, AVERAGE_MAX } average_mode;

typedef struct {
    dtype type; /* of the samples: a working type */
    size_t size, hop;
    const window *taper;
    detrend_mode detrend;
} analyser_spec;

typedef struct {
    size_t bins;  /* size / 2 + 1, or for complex samples `size`, in FFT order */
    size_t batch; /* frames are transformed this many at a time: multiples of it waste nothing */
    double window_sum, window_energy; /* Σw and Σw² */
    size_t room_bytes, held_bytes;    /* for each thread, and for them all */
} analyser_info;

typedef struct analyser analyser;

bool analyser_create(const analyser_spec *spec, const resources *limits, analyser **created);
void analyser_destroy(analyser *engine); /* takes NULL */
const analyser_info *analyser_describe(const analyser *engine);

/* In the calls below, `memory` is the thread's own room, aligned to a cache line. Frame k starts at
 * samples[k·hop], nothing is scaled, and results have the precision of the samples. The bits of a
 * frame do not depend on which others come with it. */

/* Writes (frames, bins) complex numbers. */
void analyser_transform(const analyser *engine, void *memory, const void *samples, size_t frames,
                        void *spectra);

/* Writes (frames, bins) of |X|². */
void analyser_power(const analyser *engine, void *memory, const void *samples, size_t frames,
                    void *power);

/* Writes for each bin the sum of |X|² over the frames (AVERAGE_MEAN), or the greatest. A NaN stays.
 * The sum has the samples' precision, so keep to a block's frames and add blocks up in double. */
void analyser_fold(const analyser *engine, void *memory, const void *samples, size_t frames,
                   average_mode mode, void *totals);

/* 2 where a bin of a real signal also stands for its mirror image, and otherwise 1. A sine of
 * amplitude A at a bin's centre has |X|·sides / window_sum = A. */
double analyser_sides(const analyser *engine, size_t bin);

#endif
