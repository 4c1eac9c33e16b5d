/* How much of an impulse response lies before time 0.
 *
 * A stimulus that lacks some frequencies makes the response ring on both sides of its peak. With
 * little latency, some of that ringing comes before 0, and the gain is wrong without it. */
#ifndef OPS_MEASURE_DECONVOLVE_LEAD_H
#define OPS_MEASURE_DECONVOLVE_LEAD_H

#include "data/stream.h"

/* The samples before time 0 that must be looked at, for operands of those lengths. */
size_t lead_room(size_t stimulus_length, size_t length);

/* The responses are seekable and in C order, start `room` samples early, and are ordinary
 * numbers times 2^exponent. *lead becomes 0, or the samples that keep the gain of all of them. */
bool lead_needed(stream *responses, size_t room, size_t stimulus_length, int exponent,
                 size_t *lead);

#endif
