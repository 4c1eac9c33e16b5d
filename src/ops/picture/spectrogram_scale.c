#include "ops/picture/spectrogram_scale.h"

#include <math.h>

#include "ops/picture/spectrogram_rows.h"

enum { LEAST_RANGE = 20, MOST_RANGE = 120, LIVE_STEP = 10 }; /* dB */

static const double MOST_OVER_FULL_SCALE = 6.1; /* dB: the lobe of a full-scale offset */
static const double UNSEEN = 0.5;         /* dB over the top, for which a scale takes no step */
static const double DARKEST_SHARE = 0.05; /* of the pixels that are not silent */

static bool is_sound(double level) {
    return level > 10 * log10(LEAST_POWER) + 1 && isfinite(level);
}

/* The level that few pixels lie under, to a decibel. */
static double find_floor(const double *levels, size_t count, double greatest) {
    size_t at_depth[MOST_RANGE + 1] = {0};
    size_t sounding = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_sound(levels[i])) {
            at_depth[(size_t)fmin(greatest - levels[i], MOST_RANGE)]++;
            sounding++;
        }
    }
    size_t depth = MOST_RANGE;
    for (size_t under = at_depth[depth];
         depth > 0 && (double)under < DARKEST_SHARE * (double)sounding;) {
        under += at_depth[--depth];
    }
    return greatest - (double)depth - 1;
}

/* An end that the levels decide is a multiple of `step`, if that is not 0. */
static axis widen(level_scale *scale, const double *levels, size_t count, double step) {
    double greatest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        greatest = levels[i] > greatest && is_sound(levels[i]) ? levels[i] : greatest;
    }
    if (isfinite(greatest)) {
        const double lowest = isnan(scale->range) ? find_floor(levels, count, greatest) : 0;
        scale->floor = scale->has_sound ? fmin(scale->floor, lowest) : lowest;
        scale->greatest = scale->has_sound ? fmax(scale->greatest, greatest) : greatest;
        scale->has_sound = true;
    }
    double top = step != 0 ? step * ceil((scale->greatest - UNSEEN) / step) + 0.0 : scale->greatest;
    top = scale->tops_at_full_scale && scale->greatest <= MOST_OVER_FULL_SCALE ? 0 : top;
    top = isnan(scale->top) ? top : scale->top;
    const double bottom = step != 0 ? step * floor(scale->floor / step) : scale->floor;
    const double range =
        isnan(scale->range) ? fmin(fmax(top - bottom, LEAST_RANGE), MOST_RANGE) : scale->range;
    scale->name =
        caption_quantity("Level", MEASURE_AMPLITUDE, scale->has_full_scale ? "dBFS" : scale->unit,
                         !scale->has_full_scale);
    axis along = {.name = scale->name.text, .from = top - range, .to = top};
    axis_ensure_span(&along);
    return along;
}

axis level_scale_fit(level_scale *scale, const double *levels, size_t count) {
    return widen(scale, levels, count, 0);
}

axis level_scale_follow(level_scale *scale, const double *levels, size_t count) {
    return widen(scale, levels, count, LIVE_STEP);
}
