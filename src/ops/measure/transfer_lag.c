#include "ops/measure/transfer_lag.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "signal/analyser.h"
#include "signal/kernels.h"

enum { FADE_SHARE = 64 }; /* of a block, at either end */

static const double WHITENED = 1e-4;  /* of the mean cross power: weaker bins count for less */
static const double LEAST_HEIGHT = 6; /* of a peak, over the RMS of all lags */
static const double BETTER = 1.2;     /* than a nearer match, as a periodic stimulus has many */
static const double CERTAIN = 0.5;    /* of a perfect match */

typedef struct {
    stream *both;
    size_t length, block, size;
    analyser *engine;
    void *room;
    double complex *model, *other, *work;
    ptrdiff_t lag;
    double match; /* from 0 to 1 */
} lag_search;

static double squared(double complex value) {
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

/* The ends fade, or those of two blocks would match. */
static bool transform_block(const lag_search *search, size_t side, size_t first,
                            double complex *spectrum) {
    const dtype type = dtype_working(FFTK_DOUBLE, true);
    const size_t count = size_min(search->block, search->length - first);
    const size_t fade = count / FADE_SHARE;
    double complex *samples = search->work;
    if (!pair_read(search->both, side, first, count, samples)) {
        return false;
    }
    scaling_apply(type, samples, samples, count,
                  -scaling_exponent(scaling_peak(type, samples, count), -20, 20, 0));
    signal_kernels_for(FFTK_DOUBLE)->detrend(samples, samples, count, 2, 1);
    for (size_t i = 0; i < fade; i++) {
        const double weight = 0.5 - 0.5 * cos(M_PI * ((double)i + 0.5) / (double)fade);
        samples[i] *= weight;
        samples[count - 1 - i] *= weight;
    }
    memset(samples + count, 0, (search->size - count) * sizeof *samples);
    analyser_transform(search->engine, search->room, samples, 1, spectrum);
    return true;
}

/* All frequencies get the same weight, so that a resonance or a hum does not blur the peak. The
 * other block starts `apart` samples after the model, and `sign` is −1 if it is the stimulus. */
static void compare(lag_search *search, ptrdiff_t apart, ptrdiff_t sign) {
    const size_t size = search->size;
    double mean = 0;
    double *magnitudes = (double *)search->work;
    for (size_t bin = 0; bin < size; bin++) {
        search->other[bin] = search->model[bin] * conj(search->other[bin]);
        magnitudes[bin] = sqrt(squared(search->other[bin]));
        mean += magnitudes[bin];
    }
    mean /= (double)size;
    double perfect = 0;
    double energy = 0;
    for (size_t bin = 0; mean > 0 && bin < size; bin++) {
        const double magnitude = magnitudes[bin];
        const double weight = 1 / (magnitude + WHITENED * mean);
        search->other[bin] *= weight;
        perfect += magnitude * weight;
        energy += magnitude * weight * magnitude * weight;
    }
    analyser_transform(search->engine, search->room, search->other, 1, search->work);
    size_t best = 0;
    double most = 0;
    for (size_t place = 0; place < size; place++) {
        const double power = squared(search->work[place]);
        if (power > most) {
            most = power;
            best = place;
        }
    }
    const double height = sqrt(most);
    const ptrdiff_t lag = apart + (ptrdiff_t)best - (best > size / 2 ? (ptrdiff_t)size : 0);
    if (height > LEAST_HEIGHT * sqrt(energy) && height > BETTER * search->match * perfect &&
        (size_t)labs(lag) < search->length - search->length / FADE_SHARE) {
        search->match = height / perfect;
        search->lag = sign * lag;
    }
}

static bool compare_at(lag_search *search, size_t side, size_t start, size_t first) {
    if (!transform_block(search, 1 - side, first, search->other)) {
        return false;
    }
    compare(search, (ptrdiff_t)first - (ptrdiff_t)start, side == STIMULUS ? 1 : -1);
    return true;
}

/* From the model's own place outward. */
static bool sweep(lag_search *search, size_t side, size_t start) {
    bool well = transform_block(search, side, start, search->model);
    for (size_t away = 0; well && away < search->length && search->match < CERTAIN;
         away += search->block) {
        well = (start + away >= search->length || compare_at(search, side, start, start + away)) &&
               (away == 0 || away >= start + search->block ||
                compare_at(search, side, start, start - size_min(start, away)));
    }
    return well;
}

bool pair_find_lag(stream *both, size_t length, size_t block, const size_t starts[SIDES],
                   ptrdiff_t *lag) {
    lag_search search = {.both = both, .length = length, .block = block, .size = 2};
    while (search.size < 2 * size_min(block, length)) {
        search.size *= 2;
    }
    const analyser_spec spec = {.type = dtype_working(FFTK_DOUBLE, true),
                                .size = search.size,
                                .hop = search.size,
                                .taper = &(window){.kind = WINDOW_RECT}};
    if (!analyser_create(&spec, both->limits, &search.engine)) {
        return false;
    }
    search.room = memory_allocate(analyser_describe(search.engine)->room_bytes);
    search.model = memory_allocate(3 * search.size * sizeof *search.model);
    bool well =
        (search.room != NULL && search.model != NULL) || report_no_memory(both->limits->report);
    if (well) {
        search.other = search.model + search.size;
        search.work = search.other + search.size;
        well = sweep(&search, STIMULUS, starts[STIMULUS]) &&
               (length <= block || sweep(&search, RESPONSE, starts[RESPONSE]));
    }
    *lag = search.lag;
    analyser_destroy(search.engine);
    free(search.room);
    free(search.model);
    return well;
}
