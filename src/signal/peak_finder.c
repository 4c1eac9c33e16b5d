#include "signal/peak_finder.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"

enum {
    BIN = 2 * LOBE_STEPS, /* the steps, from one bin to the next */
    MODEL_LENGTH = 2048   /* a longer window of one formula has the same lobe, measured in bins */
};

/* 0 for a symmetric peak, and 1 when the greater neighbour is as high as the top. */
static double lean_of(double lesser, double top, double greater) {
    return (greater - lesser) / (top - lesser);
}

static double response(const double *weights, size_t length, double bins) {
    const double angle = 2 * M_PI * bins / (double)length;
    const double cosine = cos(angle);
    const double sine = sin(angle);
    double re = 0;
    double im = 0;
    for (size_t i = 0; i < length; i++) { /* Horner's rule */
        const double turned = re * cosine - im * sine;
        im = re * sine + im * cosine;
        re = turned + weights[i];
    }
    return hypot(re, im);
}

bool main_lobe_measure(main_lobe *lobe, const window *taper, size_t size) {
    window model = *taper;
    if (model.kind != WINDOW_GIVEN) {
        model.length = size_min(size, MODEL_LENGTH);
    }
    double *weights = calloc(model.length, sizeof *weights);
    if (weights == NULL) {
        return false;
    }
    window_fill(&model, model.length, weights);
    double levels[BIN + LOBE_STEPS + 1];
    for (size_t step = 0; step <= BIN + LOBE_STEPS; step++) {
        levels[step] = response(weights, model.length, (double)step / BIN);
    }
    free(weights);
    for (size_t step = 0; step <= LOBE_STEPS; step++) {
        lobe->lean[step] = lean_of(levels[BIN + step], levels[step], levels[BIN - step]);
        lobe->gain[step] = levels[step] / levels[0];
    }
    return true;
}

/* The bin is counted from that of `top`. */
static peak interpolate(const main_lobe *lobe, double below, double top, double above) {
    const double lean = lean_of(fmin(below, above), top, fmax(below, above));
    size_t step = 0;
    while (step + 1 < LOBE_STEPS && lobe->lean[step + 1] < lean) {
        step++;
    }
    const double along = (lean - lobe->lean[step]) / (lobe->lean[step + 1] - lobe->lean[step]);
    const double share = fmin(fmax(along, 0), 1);
    const double offset = ((double)step + share) / BIN;
    const double gain = lobe->gain[step] + share * (lobe->gain[step + 1] - lobe->gain[step]);
    return (peak){above > below ? offset : -offset, top / gain};
}

/* Bins go round, and a real signal's upper half mirrors its lower. */
static double magnitude_at(const peak_search *search, size_t bin) {
    const size_t wrapped = bin % search->size;
    const bool mirrored = !search->is_complex && wrapped > search->size / 2;
    return search->magnitudes[mirrored ? search->size - wrapped : wrapped];
}

static int stronger_first(const void *left, const void *right) {
    const peak *a = left;
    const peak *b = right;
    if (a->amplitude != b->amplitude) {
        return a->amplitude > b->amplitude ? -1 : 1;
    }
    return (a->bin > b->bin) - (a->bin < b->bin);
}

void peaks_sort(peak *peaks, size_t count) {
    qsort(peaks, count, sizeof *peaks, stronger_first);
}

size_t peaks_find(const peak_search *search, peak *peaks) {
    const size_t size = search->size;
    const size_t bins = search->is_complex ? size : size / 2 + 1;
    size_t count = 0;
    for (size_t bin = search->is_complex ? 0 : 1; bin < bins; bin++) {
        const double below = magnitude_at(search, bin + size - 1);
        const double top = search->magnitudes[bin];
        const double above = magnitude_at(search, bin + 1);
        if (top > below && top >= above) {
            peak tone = interpolate(search->lobe, below, top, above);
            tone.bin += (double)bin;
            if (search->is_complex && 2 * tone.bin >= (double)size) {
                tone.bin -= (double)size;
            } else if (!search->is_complex && 2 * tone.bin < (double)size) {
                tone.amplitude *= 2;
            }
            peaks[count++] = tone;
        }
    }
    return count;
}
