#include "signal/slow_tones.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "signal/kernels.h"

enum {
    LEAST_POINTS = 12,
    PADDING = 4,       /* points of the search's spectrum for each period */
    NARROWINGS = 28,   /* of the golden section, which leave a millionth of a period */
    LOBE = 5,          /* points on either side of a tone that hold its energy */
    NEIGHBOURHOOD = 8, /* periods within which tones disturb one another */
    ROUNDS = 6,        /* in which each tone is fitted again, without the others */
};

/* In periods over the whole signal. What is slower than LEAST_LISTED is a drift. So is what is
 * slower than LEAST_SURE, unless it leaves under CLEAN of its RMS. */
static const double LEAST_FITTED = 0.25;
static const double LEAST_LISTED = 0.75;
static const double LEAST_SURE = 1.75;
static const double CLEAN = 0.15;

/* Fast tones leak into an outline, by less than this share of their amplitude. */
static const double LEAKAGE = 0.1;
static const double FAINTEST = 0.02; /* of the strongest slow tone */
static const double ROUNDING = 1e-7; /* of the offset: what varies by less is no signal */

/* Shares of energy. A wave is a tone if it has nearly all of the slow band, or a fair part of the
 * whole outline, as the fundamental of a train of pulses does. */
static const double NEARLY_ALL = 0.8;
static const double FAIR_PART = 0.15;

/* offset + cosine·cos(x) + sine·sin(x), where x makes `periods` turns over the outline. */
typedef struct {
    double periods;
    double offset, cosine, sine;
    double explained; /* the weighted energy that it accounts for */
} wave;

/* The weights are Hann's, so that tones which are not fitted disturb the others little. */
typedef struct {
    size_t points;
    double most_periods;
    double *rest; /* the outline, less the waves so far */
    double *weights;
    double *padded;
    double complex *bins;
    fftk_plan *plan;
    wave waves[MOST_SLOW_TONES];
    size_t count;
} fitter;

static double amplitude_of(const wave *tone) {
    return hypot(tone->cosine, tone->sine);
}

static double complex turn_of(const fitter *fit, double periods) {
    return cexp(2 * M_PI * periods / (double)fit->points * I);
}

/* Weighted least squares. The offset drops out once all sums are taken about their means. */
static wave fit_at(const fitter *fit, double periods) {
    const double complex turn = turn_of(fit, periods);
    double complex phase = 1;
    double complex mean = 0;
    double complex square = 0;
    double complex product = 0;
    double level = 0;
    for (size_t i = 0; i < fit->points; i++, phase *= turn) {
        const double complex weighted = fit->weights[i] * phase;
        mean += weighted;
        square += weighted * phase;
        product += weighted * fit->rest[i];
        level += fit->weights[i] * fit->rest[i];
    }
    const double cc = (1 + creal(square)) / 2 - creal(mean) * creal(mean);
    const double ss = (1 - creal(square)) / 2 - cimag(mean) * cimag(mean);
    const double cs = cimag(square) / 2 - creal(mean) * cimag(mean);
    const double yc = creal(product) - level * creal(mean);
    const double ys = cimag(product) - level * cimag(mean);
    const double cosine = (yc * ss - ys * cs) / (cc * ss - cs * cs);
    const double sine = (ys * cc - yc * cs) / (cc * ss - cs * cs);
    return (wave){periods, level - cosine * creal(mean) - sine * cimag(mean), cosine, sine,
                  cosine * yc + sine * ys};
}

static wave fit_near(const fitter *fit, double periods, double reach) {
    const double golden = (sqrt(5) - 1) / 2;
    double low = fmax(periods - reach, LEAST_FITTED);
    double high = periods + reach;
    wave lower = fit_at(fit, high - golden * (high - low));
    wave upper = fit_at(fit, low + golden * (high - low));
    for (size_t i = 0; i < NARROWINGS; i++) {
        if (lower.explained > upper.explained) {
            high = upper.periods;
            upper = lower;
            lower = fit_at(fit, high - golden * (high - low));
        } else {
            low = lower.periods;
            lower = upper;
            upper = fit_at(fit, low + golden * (high - low));
        }
    }
    return lower;
}

static void add_wave(const fitter *fit, const wave *tone, double sign) {
    const double complex turn = turn_of(fit, tone->periods);
    double complex phase = 1;
    for (size_t i = 0; i < fit->points; i++, phase *= turn) {
        fit->rest[i] +=
            sign * (tone->offset + tone->cosine * creal(phase) + tone->sine * cimag(phase));
    }
}

static double energy_between(const fitter *fit, size_t first, size_t last) {
    return signal_kernels_for(FFTK_DOUBLE)->energy(fit->bins + first, 2 * (last + 1 - first));
}

/* Of the strongest wave that is left. 0 if it is no more than a bump in noise. */
static double strongest_periods(const fitter *fit) {
    double level = 0;
    for (size_t i = 0; i < fit->points; i++) {
        level += fit->weights[i] * fit->rest[i];
    }
    for (size_t i = 0; i < fit->points; i++) {
        fit->padded[i] = fit->weights[i] * (fit->rest[i] - level);
    }
    (void)fftk_execute(fit->plan, fit->padded, fit->bins, fit->bins + PADDING * fit->points);
    const size_t last = (size_t)(fit->most_periods * PADDING);
    size_t best = 1;
    for (size_t bin = 2; bin <= last; bin++) {
        best = cabs(fit->bins[bin]) > cabs(fit->bins[best]) ? bin : best;
    }
    const double own =
        energy_between(fit, best - size_min(best, LOBE), size_min(best + LOBE, last));
    const double slow = energy_between(fit, 0, last);
    const bool is_tone =
        fit->count > 0 ? own > FAIR_PART * slow
                       : own > NEARLY_ALL * slow ||
                             own > FAIR_PART * energy_between(fit, 0, PADDING * fit->points / 2);
    return is_tone ? (double)best / PADDING : 0;
}

/* Two waves within a period of each other describe one tone that is not steady. */
static bool is_new(const fitter *fit, const wave *tone) {
    for (size_t i = 0; i < fit->count; i++) {
        if (fabs(fit->waves[i].periods - tone->periods) < 1) {
            return false;
        }
    }
    return fit->count == 0 || tone->explained > FAINTEST * FAINTEST * fit->waves[0].explained;
}

static void refit_about(fitter *fit, double periods) {
    for (size_t i = 0; i < ROUNDS * fit->count; i++) {
        wave *tone = &fit->waves[i % fit->count];
        if (fabs(tone->periods - periods) < NEIGHBOURHOOD) {
            add_wave(fit, tone, 1);
            *tone = fit_near(fit, tone->periods, 0.5);
            add_wave(fit, tone, -1);
        }
    }
}

static void fit_waves(fitter *fit, double least_periods) {
    while (fit->count < MOST_SLOW_TONES) {
        const double guess = strongest_periods(fit);
        if (guess == 0) {
            return;
        }
        const wave tone = fit_near(fit, guess, 0.75);
        /* The first wave is still pulled aside by the others, so it is given some leeway. */
        if (!is_new(fit, &tone) || (fit->count == 0 && tone.periods < 0.9 * least_periods)) {
            return;
        }
        add_wave(fit, &tone, -1);
        fit->waves[fit->count++] = tone;
        if (fit->count > 1) {
            refit_about(fit, tone.periods);
        }
    }
}

static bool equip(fitter *fit) {
    const size_t size = PADDING * fit->points;
    const fftk_spec spec = {.kind = FFTK_R2C, .precision = FFTK_DOUBLE, .rank = 1, .shape = &size};
    if (fftk_plan_create(&spec, &fit->plan) != FFTK_OK) {
        return false;
    }
    fit->weights = calloc(fit->points + size, sizeof(double));
    fit->bins = malloc(size * sizeof *fit->bins + fftk_work_size(fit->plan));
    if (fit->weights == NULL || fit->bins == NULL) {
        return false;
    }
    fit->padded = fit->weights + fit->points;
    for (size_t i = 0; i < fit->points; i++) {
        const double points = (double)fit->points;
        fit->weights[i] = (1 - cos(2 * M_PI * ((double)i + 0.5) / points)) / points;
    }
    return true;
}

/* Takes the offset away, and divides by the greatest value left, which it returns: 0 if there is
 * nothing to fit. */
static double normalise(const outline *shape, bool is_detrended) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const double whole = kernels->peak(shape->means, shape->count);
    kernels->detrend(shape->means, shape->means, shape->count, 1, is_detrended);
    const double peak = kernels->peak(shape->means, shape->count);
    if (!isnormal(peak) || peak < ROUNDING * whole) {
        return 0;
    }
    kernels->rescale(shape->means, shape->count, -INFINITY, 1 / peak, 0);
    return peak;
}

/* Of the means of groups of points, about their own mean. */
static double rms_of_groups(const fitter *fit, size_t group) {
    const size_t groups = fit->points / group;
    double sum = 0;
    double energy = 0;
    for (size_t i = 0; i < groups; i++) {
        const double mean =
            signal_kernels_for(FFTK_DOUBLE)->sum(fit->rest + i * group, group) / (double)group;
        sum += mean / (double)groups;
        energy += mean * mean / (double)groups;
    }
    return sqrt(fmax(energy - sum * sum, 0));
}

static size_t slow_group(const fitter *fit) {
    return (size_t)fmax(1, (double)fit->points / (2 * fit->most_periods));
}

/* Whether the slow part is more than what noise, or the leakage of fast tones, would put there. */
static bool stands_out(const fitter *fit, size_t step, double fast_rms) {
    const double share = fmax(LEAKAGE, 2 / sqrt((double)(slow_group(fit) * step)));
    return rms_of_groups(fit, slow_group(fit)) > share * fast_rms;
}

/* A step or a bend looks like part of a wave, but needs others near that one. */
static bool is_clean(const fitter *fit, const wave *tone) {
    const double rest = rms_of_groups(fit, slow_group(fit));
    double left = rest * rest;
    for (const wave *other = fit->waves; other < fit->waves + fit->count; other++) {
        if (other != tone && other->periods < NEIGHBOURHOOD) {
            left += amplitude_of(other) * amplitude_of(other) / 2;
        }
    }
    return sqrt(2 * left) < CLEAN * amplitude_of(tone);
}

/* Puts the waves that are no tones back into the rest. `whole` turns periods into the signal's. */
static void keep_tones(fitter *fit, double whole, double least_amplitude) {
    bool is_tone[MOST_SLOW_TONES];
    for (size_t i = 0; i < fit->count; i++) {
        const wave *tone = &fit->waves[i];
        const double periods = whole * tone->periods;
        const bool follows_drift = i > 0 && !is_tone[0] && whole * fit->waves->periods < LEAST_SURE;
        is_tone[i] = !follows_drift && amplitude_of(tone) > least_amplitude &&
                     (periods >= LEAST_SURE || (periods >= LEAST_LISTED && is_clean(fit, tone)));
    }
    size_t kept = 0;
    for (size_t i = 0; i < fit->count; i++) {
        if (is_tone[i]) {
            fit->waves[kept++] = fit->waves[i];
        } else {
            add_wave(fit, &fit->waves[i], 1);
        }
    }
    fit->count = kept;
}

bool slow_tones_find(const outline *shape, const slow_search *search, report *problems,
                     slow_part *found) {
    *found = (slow_part){0};
    const double samples = (double)(shape->count * shape->step);
    const double points = (double)shape->count;
    const double peak = shape->count < LEAST_POINTS ? 0 : normalise(shape, search->is_detrended);
    fitter fit = {.points = shape->count,
                  .most_periods =
                      fmin(search->highest * samples,
                           shape->step > 1 ? points / POINTS_PER_PERIOD : points / 2 - 1),
                  .rest = shape->means};
    if (peak == 0 || !stands_out(&fit, shape->step, search->fast_rms / peak)) {
        return true;
    }
    const double whole = (double)search->length / samples;
    const bool well = equip(&fit) || report_no_memory(problems);
    if (well) {
        fit_waves(&fit, LEAST_LISTED / whole);
        keep_tones(&fit, whole, LEAKAGE * M_SQRT2 * search->fast_rms / peak);
    }
    for (const wave *tone = fit.waves; tone < fit.waves + fit.count; tone++) {
        const double angle = M_PI * tone->periods / points; /* a mean over it dulls the tone */
        const double gain = sin(angle) / ((double)shape->step * sin(angle / (double)shape->step));
        found->tones[found->count++] =
            (slow_tone){tone->periods / samples, peak * amplitude_of(tone) / gain};
    }
    found->drift_rms = peak * rms_of_groups(&fit, size_min(2 * slow_group(&fit), fit.points / 2));
    fftk_plan_destroy(fit.plan);
    free(fit.weights);
    free(fit.bins);
    return well;
}
