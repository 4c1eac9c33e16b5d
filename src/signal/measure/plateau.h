/* Where a tone holds its level, among samples that are all in memory. */
#ifndef SIGNAL_MEASURE_PLATEAU_H
#define SIGNAL_MEASURE_PLATEAU_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t from, to;
} sample_span;

typedef struct {
    const double *samples; /* with no offset */
    size_t count;
    bool is_complex;
} tone_samples;

/* The span that holds all but a twentieth of the energy at either end. */
sample_span plateau_loud_span(const tone_samples *tone);

/* For a real tone that is too slow for plateau_find, and may have an offset: all but the ends in
 * which the samples rest between its crests. */
sample_span plateau_moving_span(const double *samples, size_t count);

/* Starts from the loud span and a rough frequency, in cycles a sample. A tone of under three
 * periods cannot be judged, and gives all the samples. False if the level never holds. */
bool plateau_find(const tone_samples *tone, sample_span loud, double frequency,
                  sample_span *steady);

#endif
