/* How a signal is cut into overlapping frames, and what lies beyond its ends. */
#ifndef SIGNAL_FRAMING_H
#define SIGNAL_FRAMING_H

#include "tensor/dtype.h"

typedef enum { PAD_ZERO, PAD_REFLECT, PAD_NONE } pad_mode;

/* A reflection or a prediction reaches `before` samples beyond either end, which is half a frame at
 * most. Zeros follow it. */
typedef enum {
    EDGES_ZERO,
    EDGES_EVEN,      /* x[−k] = x[k] */
    EDGES_ODD,       /* x[−k] = 2·x[0] − x[k], which keeps an offset and a slope */
    EDGES_PREDICTED, /* see prediction.h; framing_pad leaves zeros for it */
} edge_rule;

/* Frame k starts at sample k·hop − before. The last is the last that fits the padded signal. */
typedef struct {
    size_t size, hop;
    size_t before, after; /* samples of padding */
    edge_rule edges;
} framing;

/* Centres frame k on sample k·hop, unless the mode is PAD_NONE. */
framing framing_padded(size_t size, size_t hop, pad_mode pad);

/* The frames in `length` samples. An empty signal has none. */
size_t framing_count(const framing *cut, size_t length);

ptrdiff_t framing_start(const framing *cut, size_t frame);

/* The samples from the start of a frame to the end of the last of `frames`, which is not 0. */
size_t framing_span(const framing *cut, size_t frames);

/* Fills in what lies outside a signal of `length` samples, in a row of a working type that spans
 * `frames` from `first` on. For a reflection, the row also holds one sample on either side. */
void framing_pad(const framing *cut, dtype type, void *row, size_t first, size_t frames,
                 size_t length);

#endif
