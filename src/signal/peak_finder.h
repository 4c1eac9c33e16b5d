/* The tones in a spectrum, placed between its bins by the shape of the window's main lobe. */
#ifndef SIGNAL_PEAK_FINDER_H
#define SIGNAL_PEAK_FINDER_H

#include <math.h>

#include "base/memo.h"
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
bool main_lobe_measure(main_lobe *lobe, memo *tables, const window *taper, size_t size);

typedef struct {
    const double *power; /* |X|² of each bin in FFT order, for samples over 2^exponent */
    int exponent;
    double window_sum;
    size_t size;
    bool is_complex;
    const main_lobe *lobe;
} peak_search;

/* |X| / Σw, or 0 if that is not finite. It is not doubled for a real signal, since beside 0 Hz that
 * would make a peak of the slope of an offset. */
static inline double peak_magnitude(const peak_search *search, size_t bin) {
    const double scaled = sqrt(search->power[bin]) / search->window_sum;
    const double magnitude = search->exponent == 0 ? scaled : ldexp(scaled, search->exponent);
    return isfinite(magnitude) ? magnitude : 0;
}

static inline size_t peak_bins(const peak_search *search) {
    return search->is_complex ? search->size : search->size / 2 + 1;
}

/* The bin that holds a place from −size up to 2·size. Bins go round, and a real signal's upper half
 * mirrors its lower. */
static inline size_t peak_bin(const peak_search *search, ptrdiff_t place) {
    const ptrdiff_t size = (ptrdiff_t)search->size;
    const ptrdiff_t bin = place < 0 ? place + size : place >= size ? place - size : place;
    return (size_t)(!search->is_complex && 2 * bin > size ? size - bin : bin);
}

/* False if the bin is no local maximum. */
bool peak_at(const peak_search *search, size_t bin, peak *tone);

/* No two peaks are neighbours. */
static inline size_t peaks_most(size_t bins) {
    return bins / 2 + 1;
}

/* Writes all local maxima, and returns their count. The mean of a real signal is no tone, and is
 * left out. */
size_t peaks_find(const peak_search *search, peak *peaks);

typedef struct {
    size_t all_below; /* every peak under this bin is found */
    size_t count;     /* of the others, at least so many of the strongest… */
    bool (*counts)(const void *context, double bin); /* …of those that this takes */
    const void *context;
} peak_quota;

/* The same, but quicker, since it passes over the bins that are too low to matter. */
size_t peaks_find_strongest(const peak_search *search, const peak_quota *quota, peak *peaks);

/* Strongest first. */
void peaks_sort(peak *peaks, size_t count);

/* The same order, for the first few. Each take leaves a heap that is shorter by one. */
void peaks_heap(peak *peaks, size_t count);
peak peaks_take_strongest(peak *heap, size_t count);

#endif
