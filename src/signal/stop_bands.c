#include "signal/stop_bands.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"

enum { TURN_RUN = 256, SUMMED_AT_ONCE = 256 * TURN_RUN };

static void add_wrapped(stop_bands *set, double low, double high) {
    set->bands[set->count++] = (band_edges){fmax(low, -0.5), fmin(high, 0.5)};
    if (high > 0.5) {
        set->bands[set->count++] = (band_edges){-0.5, high - 1};
    } else if (low < -0.5) {
        set->bands[set->count++] = (band_edges){low + 1, 0.5};
    }
}

void stop_bands_add(stop_bands *set, double low, double high) {
    add_wrapped(set, low, high);
    if (set->is_mirrored) {
        add_wrapped(set, -high, -low);
    }
}

static int by_low_edge(const void *first, const void *second) {
    const double a = ((const band_edges *)first)->low;
    const double b = ((const band_edges *)second)->low;
    return (a > b) - (a < b);
}

void stop_bands_merge(stop_bands *set) {
    qsort(set->bands, set->count, sizeof *set->bands, by_low_edge);
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (kept > 0 && set->bands[i].low <= set->bands[kept - 1].high) {
            set->bands[kept - 1].high = fmax(set->bands[kept - 1].high, set->bands[i].high);
        } else {
            set->bands[kept++] = set->bands[i];
        }
    }
    set->count = kept;
}

void stop_bands_invert(stop_bands *set) {
    size_t kept = 0;
    double low = -0.5;
    for (size_t i = 0; i <= set->count; i++) {
        const band_edges next = i < set->count ? set->bands[i] : (band_edges){0.5, 0.5};
        if (low < next.low) {
            set->bands[kept++] = (band_edges){low, next.low};
        }
        low = next.high;
    }
    set->count = kept;
}

bool stop_bands_cover_all(const stop_bands *set) {
    return set->count == 1 && set->bands[0].low == -0.5 && set->bands[0].high == 0.5;
}

double stop_bands_narrowest(const stop_bands *set) {
    if (set->count == 0) {
        return 1;
    }
    /* The last band and the first are one if they meet at ±½. */
    const band_edges *bands = set->bands;
    const size_t first =
        set->count > 1 && bands[0].low == -0.5 && bands[set->count - 1].high == 0.5;
    double narrowest = 1;
    for (size_t i = first; i < set->count; i++) {
        const double high = first && i + 1 == set->count ? bands[0].high + 1 : bands[i].high;
        const double next = i + 1 < set->count ? bands[i + 1].low : bands[first].low + 1;
        narrowest = fmin(narrowest, fmin(high - bands[i].low, next - high));
    }
    return narrowest;
}

/* sums[n − start] += weight·sin(2π·frequency·n + phase), for whole runs. A comb has thousands of
 * edges, so each run is one table, turned. */
static void add_tone(double *restrict sums, size_t start, size_t count, double weight,
                     double frequency, double phase) {
    double cosines[TURN_RUN];
    double sines[TURN_RUN];
    for (size_t i = 0; i < TURN_RUN; i++) {
        cosines[i] = cos(2 * M_PI * frequency * (double)i);
        sines[i] = sin(2 * M_PI * frequency * (double)i);
    }
    for (size_t first = start; first < start + count; first += TURN_RUN, sums += TURN_RUN) {
        const double cycles = frequency * (double)first;
        const double angle = 2 * M_PI * (cycles - rint(cycles)) + phase;
        const double re = weight * cos(angle);
        const double im = weight * sin(angle);
        for (size_t i = 0; i < TURN_RUN; i++) {
            sums[i] += im * cosines[i] + re * sines[i];
        }
    }
}

/* At n > 0 from the centre, the ideal tap is Σ (exp(2πi·low·n) − exp(2πi·high·n)) / 2πi·n. This
 * sums one part of it, but for the 2π·n. An edge and its mirror image give the same real part. */
static void sum_edges(const stop_bands *set, bool imaginary, size_t start, size_t count,
                      double *sums) {
    memset(sums, 0, size_round_up(count, TURN_RUN) * sizeof *sums);
    for (size_t i = 0; i < 2 * set->count; i++) {
        const double edge = i % 2 == 0 ? set->bands[i / 2].low : set->bands[i / 2].high;
        const double weight = (i % 2 == 0 ? 1 : -1) * (set->is_mirrored ? 2 : 1);
        if (!set->is_mirrored || (edge > 0 && edge < 0.5)) {
            add_tone(sums, start, count, weight, edge, imaginary ? -M_PI_2 : 0);
        }
    }
}

/* An offset may dwarf the signal, as gravity does in an accelerometer's. So unless an edge is near,
 * the gain at 0 is made exactly 0 or 1, by adding a trace of the window, whose first half is given.
 */
static void settle_offset(const stop_bands *set, double transition, const double *weights,
                          size_t count, double *taps) {
    const size_t parts = set->is_mirrored ? 1 : 2;
    double error = -1;
    for (size_t i = 0; i < set->count; i++) {
        if (fmin(fabs(set->bands[i].low), fabs(set->bands[i].high)) < transition) {
            return;
        }
        error += set->bands[i].low < 0 && set->bands[i].high > 0;
    }
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        error += taps[i * parts];
        area += weights[size_min(i, count - 1 - i)];
    }
    for (size_t i = 0; i < count; i++) {
        taps[i * parts] -= error / area * weights[size_min(i, count - 1 - i)];
    }
}

bool stop_bands_taps(const stop_bands *set, kaiser_taper taper, double transition, double *taps) {
    const size_t parts = set->is_mirrored ? 1 : 2;
    const size_t centre = taper.taps / 2;
    double *weights = malloc((centre + 1 + SUMMED_AT_ONCE) * sizeof *weights);
    if (weights == NULL) {
        return false;
    }
    double *sums = weights + centre + 1;
    fir_kaiser_window(taper, taps);
    memcpy(weights, taps, (centre + 1) * sizeof *weights);
    for (size_t part = 0; part < parts; part++) {
        taps[centre * parts + part] = part == 0;
        for (size_t start = 1; start <= centre; start += SUMMED_AT_ONCE) {
            const size_t count = size_min(centre + 1 - start, SUMMED_AT_ONCE);
            sum_edges(set, part == 1, start, count, sums);
            for (size_t n = start; n < start + count; n++) {
                const double tap = weights[centre - n] * sums[n - start] / (2 * M_PI * (double)n);
                taps[(centre + n) * parts + part] = tap;
                taps[(centre - n) * parts + part] = part == 0 ? tap : -tap;
            }
        }
    }
    for (size_t i = 0; i < set->count; i++) {
        taps[centre * parts] -= set->bands[i].high - set->bands[i].low;
    }
    settle_offset(set, transition, weights, taper.taps, taps);
    free(weights);
    return true;
}
