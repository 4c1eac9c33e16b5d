/* Learning the spectrum of a steady noise. */
#ifndef OPS_SIGNAL_DENOISE_NOISE_H
#define OPS_SIGNAL_DENOISE_NOISE_H

#include "data/stream.h"
#include "signal/frame_fft.h"

typedef struct {
    dtype type;
    size_t reals;       /* in a frame */
    const void *window; /* a weight for each of them */
    frame_fft fft;
} noise_frames;

/* Sets a real element, or both parts of a complex one. */
void noise_set_parts(dtype type, char *elements, size_t index, double value);

/* With a Hann window. Release frames->fft, after a failure too. */
bool noise_frames_prepare(noise_frames *frames, dtype type, size_t size, const resources *limits);

void noise_transform(const noise_frames *frames, const frame_room *room, const void *samples,
                     void *spectrum);

/* The mean |X|² of the noise in fresh signals, as (signals, bins), or NULL after a failure. Unless
 * they hold noise alone, it is the floor between the tones of their quietest frames. The signals
 * can still be read afterwards. */
const double *noise_power(const noise_frames *frames, stream *signals, bool is_alone);

#endif
