/* The tones of a signal that is not steady. A burst or a ring-down spreads over many bins, so its
 * amplitude is taken from all of them: it is that of a steady tone with the same energy. */
#ifndef SIGNAL_PEAK_BURSTS_H
#define SIGNAL_PEAK_BURSTS_H

#include "signal/peak_finder.h"

typedef struct {
    /* With all samples weighed alike, and of the plain frames, which show a steady tone best. */
    peak_search even, plain;
    double noise_bins;    /* the window's equivalent noise bandwidth */
    double frame_share;   /* of the signal's length */
    peak *room;           /* for peaks_most */
    unsigned char *marks; /* one for each bin */
} burst_search;

/* Writes up to twice peaks_most, and returns their count. */
size_t bursts_find(const burst_search *search, peak *peaks);

#endif
