/* A filter as the bands that it stops, and its taps. Frequencies are in cycles per sample, on the
 * circle from −½ to ½. */
#ifndef SIGNAL_STOP_BANDS_H
#define SIGNAL_STOP_BANDS_H

#include <stdbool.h>

#include "signal/fir_design.h"
#include "signal/frequency_list.h"

/* The caller owns `bands`, and gives it room for all that it adds. */
typedef struct {
    band_edges *bands;
    size_t count;
    bool is_mirrored; /* about 0, so that the taps are real */
} stop_bands;

/* One band takes up to this many places, with its mirror image and what wraps round. */
enum { STOP_BAND_PLACES = 4 };

void stop_bands_add(stop_bands *set, double low, double high);

/* Sorts the bands and joins those that touch. All that follows needs that. */
void stop_bands_merge(stop_bands *set);

/* Stops what was passed, and passes what was stopped. It may take one more place. */
void stop_bands_invert(stop_bands *set);

bool stop_bands_cover_all(const stop_bands *set);

/* The width of the narrowest band, stopped or passed. */
double stop_bands_narrowest(const stop_bands *set);

/* Writes the taps, with their parts interleaved unless the set is mirrored. False if there is no
 * memory. */
bool stop_bands_taps(const stop_bands *set, kaiser_taper taper, double transition, double *taps);

#endif
