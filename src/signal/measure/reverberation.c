/* Lundeby's search finds where the decay meets the noise. Schroeder's backward sum starts there,
 * with the noise taken out, and with the rest of the decay as its last slope foretells it. */
#include "signal/measure/reverberation.h"

#include <math.h>

#include "base/checked.h"

enum { ROUNDS = 5, FEWEST_BLOCKS = 4, LAST_PART = 10, FITTED_POINTS = 256 };

/* Ratios of power to the floor, between which the last slope is fitted. */
static const double FIT_TOP = 1000, FIT_BOTTOM = 5;

/* A time is given if the decay is seen this far below the range of its fit. */
static const double MARGIN_DB = 5, LEAST_RANGE_DB = 20;

/* A decay time by the band's width. A shorter one could be the ringing of the filter. */
static const double LEAST_PRODUCT = 10;

typedef struct {
    double count, x, y, xx, xy;
} line_sums;

static void add_point(line_sums *sums, double x, double y) {
    *sums =
        (line_sums){sums->count + 1, sums->x + x, sums->y + y, sums->xx + x * x, sums->xy + x * y};
}

static double slope_of(const line_sums *sums) {
    return (sums->count * sums->xy - sums->x * sums->y) /
           (sums->count * sums->xx - sums->x * sums->x);
}

/* Each power becomes the energy from there on. A faint tail so keeps its digits. */
static void sum_backward(const band_power *band) {
    double sum = 0;
    for (size_t i = band->count; i-- > 0;) {
        sum += band->power[i];
        band->power[i] = sum;
    }
}

static double energy_left(const band_power *band, size_t place) {
    return place < band->count ? band->power[place] : 0;
}

static double mean_of(const band_power *band, size_t first, size_t count) {
    return (band->power[first] - energy_left(band, first + count)) / (double)count;
}

/* The late decay is exp(level − i / life). */
typedef struct {
    double level, life;
    double floor, noise; /* the mean power after it, with and without what is left of it */
    size_t end;          /* where it meets the floor */
} late_decay;

static double energy_from(const late_decay *late, size_t place) {
    return late->life * exp(late->level - (double)place / late->life);
}

static bool fit_late_decay(const band_power *band, size_t block, bool is_rough, late_decay *late) {
    const size_t blocks = band->count / block;
    size_t first = 0;
    double peak = 0;
    for (size_t i = 0; i < blocks; i++) {
        const double power = mean_of(band, i * block, block);
        first = power > peak ? i : first;
        peak = fmax(peak, power);
    }
    size_t end = first;
    size_t high = first;
    for (; end < blocks; end++) {
        const double power = mean_of(band, end * block, block);
        if (power <= FIT_BOTTOM * late->floor) {
            break;
        }
        high = power > FIT_TOP * late->floor && !is_rough ? end : high;
    }
    line_sums sums = {0};
    for (size_t i = size_min(high, end - size_min(end - first, FEWEST_BLOCKS)); i < end; i++) {
        add_point(&sums, ((double)i + 0.5) * (double)block,
                  log(mean_of(band, i * block, block) - late->noise));
    }
    if (sums.count < 2 || !(slope_of(&sums) < 0)) {
        return false;
    }
    late->life = -1 / slope_of(&sums);
    late->level = (sums.y + sums.x / late->life) / sums.count;
    return true;
}

static bool find_late_decay(const band_power *band, late_decay *late) {
    const double count = (double)band->count;
    const size_t last = band->count / LAST_PART;
    const double shortest = ceil(band->rate * fmax(0.005, 2 / band->width));
    *late = (late_decay){.floor = mean_of(band, band->count - last, last)};
    for (int round = 0; round < ROUNDS; round++) {
        const size_t block = (size_t)fmin(fmax(shortest, late->life / 2), count);
        if (!fit_late_decay(band, block, round == 0, late)) {
            return round > 0;
        }
        const double meeting = fmax(late->life * (late->level - log(late->floor)), 0);
        late->end = (size_t)fmin(meeting, count);

        /* The noise is taken soon after, since that of a deconvolved sweep fades at the end. */
        const size_t from = (size_t)fmin(meeting + 2 * late->life, count - (double)last);
        const size_t to = (size_t)fmin((double)(from + last) + 15 * late->life, count);
        late->floor = mean_of(band, from, to - from);
        const double left = (energy_from(late, from) - energy_from(late, to)) / (double)(to - from);
        late->noise = fmax(late->floor - left, 0);
    }
    return true;
}

/* The first place from `place` on at which the curve is that far below its start, or its end. */
static size_t place_below(const double *curve, size_t place, size_t count, double decibels) {
    const double level = curve[0] * pow(10, -decibels / 10);
    while (place < count && curve[place] > level) {
        place++;
    }
    return place;
}

static double decay_time(const band_power *band, size_t count, double from_db, double to_db) {
    const size_t first = place_below(band->power, 0, count, from_db);
    const size_t end = place_below(band->power, first, count, to_db);
    const size_t step = (end - first) / FITTED_POINTS + 1; /* the curve is smooth */
    line_sums sums = {0};
    for (size_t i = first; i < end; i += step) {
        add_point(&sums, (double)(i - first) / band->rate, 10 * log10(band->power[i]));
    }
    const double seconds = sums.count < 2 ? NAN : -60 / slope_of(&sums);
    return seconds * band->width >= LEAST_PRODUCT ? seconds : NAN;
}

static double clarity(const band_power *band, size_t count, double seconds) {
    const double place = seconds * band->rate + 0.5;
    if (place + 1 >= (double)count) {
        return NAN;
    }
    const double *near = band->power + (size_t)place;
    const double late = near[0] + (near[1] - near[0]) * (place - floor(place));
    return 10 * log10((band->power[0] - late) / late);
}

bool reverberation_measure(const band_power *band, double results[DECAY_RESULTS]) {
    static const double ranges[][2] = {{0, 10}, {5, 25}, {5, 35}};
    for (size_t i = 0; i < DECAY_RESULTS; i++) {
        results[i] = NAN;
    }
    late_decay late;
    sum_backward(band);
    if (band->count < LAST_PART || !find_late_decay(band, &late) || late.end == 0) {
        return false;
    }
    double *curve = band->power;
    const double foretold = energy_from(&late, late.end) - energy_left(band, late.end);
    for (size_t i = 0; i < late.end; i++) {
        curve[i] += foretold - late.noise * (double)(ptrdiff_t)(late.end - i);
    }
    curve[0] += band->early;
    const double range = 10 * log10(curve[0] / energy_from(&late, late.end));

    /* Halfway to −20 dB, a decay is 10 dB down, and a sound that holds and then stops only 3. */
    const double halfway = curve[place_below(curve, 0, late.end, LEAST_RANGE_DB) / 2];
    if (!(range >= LEAST_RANGE_DB) || halfway > curve[0] / 3) {
        return false;
    }
    bool has_time = false;
    for (size_t i = DECAY_EDT; i <= DECAY_T30; i++) {
        if (range >= ranges[i][1] + MARGIN_DB) {
            results[i] = decay_time(band, late.end, ranges[i][0], ranges[i][1]);
            has_time = has_time || !isnan(results[i]);
        }
    }
    if (has_time) {
        results[DECAY_C50] = clarity(band, late.end, 0.05);
        results[DECAY_C80] = clarity(band, late.end, 0.08);
    }
    return has_time;
}
