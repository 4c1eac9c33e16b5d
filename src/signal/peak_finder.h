/* The tones in a spectrum, placed between its bins by the shape of the window's main lobe. */
#ifndef SIGNAL_PEAK_FINDER_H
#define SIGNAL_PEAK_FINDER_H

#include "signal/window.h"

typedef struct {
    double bin; /* negative for the upper half of a complex signal's bins */
    double amplitude;
} peak;

enum { LOBE_STEPS = 64 }; /* from a bin's centre to its edge */

/* What a tone that lies that many steps above a bin's centre does to the bin and its neighbours. */
typedef struct {
    double lean[LOBE_STEPS + 1];
    double gain[LOBE_STEPS + 1];
} main_lobe;

/* For frames of `size` samples. False for no memory. */
bool main_lobe_measure(main_lobe *lobe, const window *taper, size_t size);

typedef struct {
    /* For each bin in FFT order, |X| / Σw. It is not doubled for a real signal, since beside 0 Hz
     * that would make a peak of the slope of an offset. */
    const double *magnitudes;
    size_t size;
    bool is_complex;
    const main_lobe *lobe;
} peak_search;

/* No two peaks are neighbours. */
static inline size_t peaks_most(size_t bins) {
    return bins / 2 + 1;
}

/* Writes all local maxima, and returns their count. The mean of a real signal is no tone, and is
 * left out. */
size_t peaks_find(const peak_search *search, peak *peaks);

/* Strongest first. */
void peaks_sort(peak *peaks, size_t count);

#endif
