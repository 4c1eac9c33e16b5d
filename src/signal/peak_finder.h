/* The tones in a spectrum, placed between its bins by the shape of the window's main lobe. */
#ifndef SIGNAL_PEAK_FINDER_H
#define SIGNAL_PEAK_FINDER_H

#include "base/report.h"
#include "signal/window.h"

typedef struct {
    double bin; /* negative for the upper half of a complex signal's bins */
    double amplitude;
} peak;

typedef struct {
    /* For each bin in FFT order, |X| / Σw. It is not doubled for a real signal, since beside 0 Hz
     * that would make a peak of the slope of an offset. */
    const double *magnitudes;
    size_t size;
    bool is_complex;
    const window *taper;
} peak_search;

/* All local maxima, strongest first, in memory that the caller frees. The mean of a real signal
 * is no tone, and is left out. */
bool peaks_find(const peak_search *search, report *problems, peak **found, size_t *count);

#endif
