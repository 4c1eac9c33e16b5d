/* One signal of an input, as a source of its own. */
#ifndef OPS_MEASURE_COMPONENT_H
#define OPS_MEASURE_COMPONENT_H

#include "data/stream.h"

#define COMPONENT_MEAN SIZE_MAX

typedef struct {
    size_t before, after;
} margins;

typedef struct {
    stream *whole; /* seekable; `width` signals lie side by side in each of its stored steps */
    size_t width;
    size_t pick;   /* its place among them, or COMPONENT_MEAN */
    layout tensor; /* of the signal, in a working type */

    double offset[2];      /* is taken from the real and the imaginary parts… */
    int exponent;          /* …and they are then divided by 2^exponent */
    bool fades;            /* in and out, along each axis */
    margins cut[MAX_RANK]; /* so many samples at the ends of each axis become 0 */
} component;

/* For a fresh input, whose `width` signals are its first `leading` or else its last `trailing`
 * axes. The input is rearranged, and read only through its components from then on. */
bool component_prepare(stream *input, size_t leading, size_t trailing, dtype type, component *made);

/* Of two or more signals, the place of the second in C order. That of the first is 0. */
size_t component_second(const component *first);

/* In C order. Close it before the input. */
bool component_open(const component *wanted, stream **opened);

#endif
