/* The arithmetic of one leg of a change of rate. It is overlap-save with two lengths: a frame is
 * transformed, the bins that both rates share are filtered, and an inverse of another length gives
 * the same stretch of time at another rate. */
#ifndef SIGNAL_RATE_RESAMPLER_H
#define SIGNAL_RATE_RESAMPLER_H

#include "base/resources.h"
#include "signal/rate/cascade.h"
#include "signal/rate/oscillator.h"

typedef struct resampler resampler;

typedef struct {
    framing cut;
    size_t most_results; /* of a frame */
    size_t room_bytes, held_bytes;
} resampler_info;

/* `type` is a working type. Unless `shift` stands still, it is a complex one, and the samples are
 * multiplied by that tone before all else. */
bool resampler_create(const rate_leg *leg, dtype type, oscillator shift, const resources *limits,
                      resampler **created);
void resampler_destroy(resampler *engine);

const resampler_info *resampler_describe(const resampler *engine);

/* The number of a frame's first result. */
size_t resampler_first_result(const resampler *engine, size_t frame);

/* Consecutive frames of a signal of `length` samples, which may be LENGTH_UNKNOWN if it goes on
 * past them. `out` has room for most_results of each. Many threads may call it at once, each with a
 * room of its own that is aligned to a cache line. */
void resampler_run(const resampler *engine, void *room, const void *samples, size_t first,
                   size_t count, size_t length, void *out);

#endif
