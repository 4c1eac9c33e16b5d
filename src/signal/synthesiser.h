/* From spectra back to samples: the least-squares inverse of the short-time transform,
 *
 *     x[t] = Σ w[t − k·hop]·frame_k[t − k·hop] / Σ w[t − k·hop]²
 *
 * Away from the ends the divisor repeats with the hop, so it is part of the weights. */
#ifndef SIGNAL_SYNTHESISER_H
#define SIGNAL_SYNTHESISER_H

#include "signal/frame_fft.h"
#include "signal/kernels.h"
#include "signal/window.h"

typedef struct {
    const signal_kernels *kernels;
    frame_fft fft;
    size_t hop, parts, sample_bytes;
    double *window;   /* (size) */
    double *coverage; /* (hop): the divisor away from the ends */
    double negligible;
    void *weights;
} synthesiser;

/* `type` is that of the samples. Refuses a window and hop that leave gaps. Release it after a
 * failure too. */
bool synthesiser_create(synthesiser *engine, dtype type, size_t size, size_t hop,
                        const window *taper, const resources *limits);
void synthesiser_release(synthesiser *engine);

/* Turns (count, bins) spectra into (count, size) weighted frames, which may take their place. Added
 * up a hop apart, these are the signal. `memory` is the thread's own room for `fft`. */
void synthesiser_invert(const synthesiser *engine, void *memory, const void *spectra, size_t count,
                        void *frames);

/* Corrects the finished (count, signals) sums from `first` on, where they are near an end of a
 * signal of `frames` frames. Those that no window reaches become 0. */
void synthesiser_finish(const synthesiser *engine, size_t frames, size_t first, size_t count,
                        size_t signals, void *samples);

/* How many of those samples no window reaches. */
size_t synthesiser_unreached(const synthesiser *engine, size_t frames, size_t first, size_t count);

#endif
