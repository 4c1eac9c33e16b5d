/* Continues a signal past its ends, from the samples near each. An offset, a drift and steady tones
 * go on. What is left dies away as its own past suggests, so a click or noise stops at once. */
#ifndef SIGNAL_PREDICTION_H
#define SIGNAL_PREDICTION_H

#include "signal/framing.h"
#include "signal/steady_tones.h"

enum {
    MOST_FITTED = 1 << 16, /* samples at each end */
    FORESIGHT = 16         /* times as far from the end as were fitted, only the line is left */
};

typedef struct {
    tone_fitter fitter;
    const signal_kernels *doubles;
    struct kept_forecast *kept; /* for each signal, part and end; or NULL if they are cheap */
    size_t held_bytes, room_bytes;
} predictor;

/* The samples that are fitted, if the signal has that many. Every frame that reaches past an end
 * holds them, so prediction adds no lag. */
size_t predictor_span(const framing *cut);

/* For signals of which `fitted` samples are, by that rule. Release it after a failure too. */
bool predictor_create(predictor *self, size_t signals, size_t fitted, const resources *limits);
void predictor_release(predictor *self);

/* Follows framing_pad, for one of the signals. A sample's value does not depend on the frames that
 * ask for it. Many threads may call it at once, each with a room that is aligned to a cache line.
 */
void predictor_pad(const predictor *self, void *room, size_t signal, const framing *cut, dtype type,
                   void *row, size_t first, size_t frames, size_t length);

#endif
