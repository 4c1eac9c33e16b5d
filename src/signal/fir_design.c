#include "signal/fir_design.h"

#include <math.h>
#include <stdint.h>

#include "base/checked.h"
#include "signal/prediction.h"
#include "signal/window.h"

/* At 140 dB and more, Kaiser's estimate of the order is up to this much too low. */
static const double ORDER_MARGIN = 1.02;

kaiser_taper fir_kaiser_taper(double attenuation_db, double transition) {
    const double order = ORDER_MARGIN * (attenuation_db - 7.95) / (2.285 * 2 * M_PI * transition);
    const double half = ceil(order / 2);
    return (kaiser_taper){.beta = 0.1102 * (attenuation_db - 8.7),
                          .taps = half < (double)(SIZE_MAX / 4) ? 2 * (size_t)half + 1 : SIZE_MAX};
}

/* It is the periodic window of one sample less, with its first weight repeated at the end. */
void fir_kaiser_window(kaiser_taper taper, double *weights) {
    weights[0] = 1;
    if (taper.taps > 1) {
        window_fill(&(window){.kind = WINDOW_KAISER, .beta = taper.beta}, taper.taps - 1, weights);
        weights[taper.taps - 1] = weights[0];
    }
}

double fir_ideal_lowpass(double edge, double offset) {
    return offset == 0 ? 2 * edge : sin(2 * M_PI * edge * offset) / (M_PI * offset);
}

void fir_lowpass(kaiser_taper taper, double edge, double *taps) {
    const size_t centre = taper.taps / 2;
    fir_kaiser_window(taper, taps);
    for (size_t offset = 0; offset <= centre; offset++) {
        taps[centre + offset] *= fir_ideal_lowpass(edge, (double)offset);
        taps[centre - offset] = taps[centre + offset];
    }
}

size_t fir_taps_needed(size_t count, size_t length, edge_rule ends) {
    const size_t needed = ends != EDGES_PREDICTED ? 2 * length - 1
                          : length < MOST_FITTED  ? 2 * length * (FORESIGHT + 1) + 1
                                                  : count;
    return size_min(count, needed);
}

/* A reflected signal repeats, but for a rise in each period. The two outermost taps that are kept
 * lie a period apart, so their difference measures that rise. Of a predicted one, they and all
 * beyond them meet only a line. */
const double *fir_fold(double *taps, size_t count, size_t parts, size_t kept, edge_rule ends) {
    const size_t period = kept - 1;
    const size_t dropped = (count - kept) / 2;
    double *first = taps + dropped * parts;
    double *last = first + period * parts;
    for (size_t beyond = 1; ends != EDGES_ZERO && beyond <= dropped; beyond++) {
        const size_t periods = period == 0 ? 0 : (beyond - 1) / period + 1;
        const bool is_line = ends == EDGES_PREDICTED;
        const size_t inward = period == 0 || is_line ? 0 : periods * period - beyond;
        const double rises = is_line ? (double)beyond / (double)period : (double)periods;
        for (size_t part = 0; part < parts; part++) {
            const double early = (first - beyond * parts)[part];
            const double late = (last + beyond * parts)[part];
            (first + inward * parts)[part] += early;
            (last - inward * parts)[part] += late;
            first[part] += rises * (early - late);
            last[part] += rises * (late - early);
        }
    }
    return first;
}
