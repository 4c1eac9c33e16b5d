/* The best tone is refined and taken out before the next is sought, and its aliases go with it. So
 * the search covers all frequencies, also where only a band of them is to be listed. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "ops/analysis/uneven.h"

enum { MOST_CANDIDATES = 24, UNLISTED_TONES = 16, MOST_TONES = 1024, MOST_SIDES = 200 };

static const double SEARCH_TOLERANCE = 1e-3;
static const double FEWEST_PERIODS = 0.8;

/* A maximum this close to the highest may pass it once both are refined. */
static const double RIVAL = 0.95;

/* Among few samples, an alias may fit better than a tone that is no sinusoid. Their harmonics tell
 * them apart. Each must lower the error by so many times the variance of the noise. */
enum { FEW_SAMPLES = 512, LAST_HARMONIC = 5, SAMPLES_PER_HARMONIC = 8 };
static const double RIVAL_AMONG_FEW = 0.7;
static const double SHARE_WITH_HARMONICS = 0.25;
static const double PRICE_OF_HARMONIC = 8;

/* A tone outside the band must explain so much more than one inside, which may be its alias. */
static const double OUTSIDER = 0.8;

/* The tones end where noise alone would give one as good with this chance, or at the rounding. */
static const double CHANCE = 0.01;
static const double ROUNDING = 1e-26;

/* In cycles over the time that the samples cover. A sinusoid this near to a tone is no tone of its
 * own, but a side of one that swells or fades. */
static const double UNRESOLVED = 1.5;

/* A side that holds less than this share of its tone's power is not sought any more. */
static const double FAINT_SIDE = 1e-4;

/* A tone with its sides. Once it has any, its own sinusoid no longer describes it. */
typedef struct {
    double frequency, low, high;
    double power; /* the square of the amplitude that a steady tone would need */
    bool has_sides;
} tone_spread;

typedef struct {
    fitted_tone *tones;
    tone_spread *spreads;
    size_t count, most;
} tone_list;

typedef struct {
    double frequency, merit;
} candidate;

static bool is_slow(const uneven *self, double frequency) {
    return fabs(frequency) * self->duration < FEWEST_PERIODS;
}

static bool is_in_band(const uneven *self, double frequency) {
    const band *range = &self->range;
    return range->center + frequency >= range->fmin && range->center + frequency <= range->fmax;
}

static double merit_of(const uneven *self, double frequency, double share) {
    return is_in_band(self, frequency) ? share : OUTSIDER * share;
}

/* The highest maxima, between the bins, and the highest first. Gives their count. */
static size_t find_candidates(const uneven *self, const float *shares, candidate *best) {
    const size_t bins = self->grid.bins;
    size_t count = 0;
    const double rival = self->signal.count <= FEW_SAMPLES ? RIVAL_AMONG_FEW : RIVAL;
    double least = 0;
    for (size_t k = 0; k < bins; k++) {
        if (shares[k] <= (float)(OUTSIDER * least)) { /* a parabola adds less than that */
            continue;
        }
        const double below = shares[k > 0 ? k - 1 : size_min(1, bins - 1)];
        const double above = shares[k + 1 < bins ? k + 1 : k - (k > 0)];
        if (shares[k] < below || shares[k] < above) {
            continue;
        }
        const double bend = 2 * shares[k] - below - above;
        const double offset = bend > 0 ? (above - below) / (2 * bend) : 0;
        const double frequency = self->grid.first + ((double)k + offset) * self->grid.step;
        const double merit = merit_of(self, frequency, shares[k] + offset * (above - below) / 4);
        if (merit > least) {
            size_t place = count < MOST_CANDIDATES ? count++ : count - 1;
            for (; place > 0 && best[place - 1].merit < merit; place--) {
                best[place] = best[place - 1];
            }
            best[place] = (candidate){frequency, merit};
            least = fmax(rival * best->merit, count == MOST_CANDIDATES ? best[count - 1].merit : 0);
        }
    }
    while (count > 0 && best[count - 1].merit < rival * best->merit) {
        count--;
    }
    return count;
}

/* The error that a tone and those of its harmonics that are worth their price leave. */
static double error_with_harmonics(const uneven_signal *signal, fitted_tone tone) {
    double residual[2 * FEW_SAMPLES];
    uneven_signal copy = *signal;
    copy.residual = memcpy(residual, signal->residual, 2 * signal->count * sizeof *residual);
    fitted_tone series[LAST_HARMONIC] = {tone};
    tone_fit_take(&copy, series, 1);
    double least = tone_fit_error(&copy);
    for (size_t i = 1; i < size_min(LAST_HARMONIC, copy.count / SAMPLES_PER_HARMONIC); i++) {
        series[i].frequency = (double)(i + 1) * tone.frequency;
        (void)tone_fit_try(&copy, &series[i]);
        tone_fit_take(&copy, series, i + 1);
        least = fmin(least, tone_fit_error(&copy) *
                                exp(PRICE_OF_HARMONIC * (double)i / (double)copy.count));
    }
    return least;
}

/* Gives the share of the error that it explains. Of exact aliases, the slowest wins. */
static double find_best(const uneven *self, double error, fitted_tone *best) {
    candidate found[MOST_CANDIDATES];
    const size_t count = find_candidates(
        self, periodogram_run(self->search, self->signal.residual, PERIODOGRAM_SHARE), found);
    double best_merit = 0;
    double best_share = 0;
    for (size_t i = 0; i < count; i++) {
        fitted_tone tone = {.frequency = found[i].frequency};
        const double share = tone_fit_try(&self->signal, &tone) / error;
        const bool asks_harmonics = count > 1 && self->signal.count <= FEW_SAMPLES &&
                                    share > SHARE_WITH_HARMONICS && !is_slow(self, tone.frequency);
        const double merit = merit_of(
            self, tone.frequency,
            asks_harmonics ? 1 - error_with_harmonics(&self->signal, tone) / error : share);
        if (merit >
            best_merit * (fabs(tone.frequency) < fabs(best->frequency) ? 1 - 1e-9 : 1 + 1e-9)) {
            *best = tone;
            best_merit = merit;
            best_share = share;
        }
    }
    return best_share;
}

static bool could_be_chance(const uneven *self, double share, double freedom) {
    const double tries = 2 * (double)self->grid.bins / UNEVEN_OVERSAMPLING + 1;
    return tries * pow(fmax(1 - share, 0), freedom / 2) > CHANCE;
}

static bool is_listed(const uneven *self, const fitted_tone *tone) {
    return !is_slow(self, tone->frequency) && is_in_band(self, tone->frequency);
}

static double amplitude_of(const tone_list *found, size_t index) {
    const fitted_tone *tone = &found->tones[index];
    const tone_spread *spread = &found->spreads[index];
    return spread->has_sides ? sqrt(spread->power) : hypot(tone->re, tone->im);
}

/* The tone that a sinusoid is a side of; else their count. */
static size_t owner_of(const uneven *self, const tone_list *found, double frequency) {
    const double covered = fmin((double)self->signal.count * self->step, self->duration);
    const double reach = UNRESOLVED / fmax(covered, self->duration / 2);
    size_t index = 0;
    while (index < found->count && (frequency < found->spreads[index].low - reach ||
                                    frequency > found->spreads[index].high + reach)) {
        index++;
    }
    return index;
}

/* Its power counts for the tone. It is not adjusted to that, or the two would grow and cancel. */
static void take_side(uneven_signal *signal, fitted_tone side, double power, tone_spread *spread) {
    tone_fit_take(signal, &side, 1);
    *spread = (tone_spread){spread->frequency, fmin(spread->low, side.frequency),
                            fmax(spread->high, side.frequency), spread->power + power, true};
}

/* Whether a tone may still have sides of this power. */
static bool could_be_side(const tone_list *found, double power) {
    bool could = false;
    for (const tone_spread *own = found->spreads; own < found->spreads + found->count; own++) {
        could = could || (own->has_sides && power > FAINT_SIDE * own->power);
    }
    return could;
}

/* Of the chosen signal. A drift is fitted first as a parabola. */
static void find_tones(uneven *self, size_t wanted, bool fills_list, tone_list *found,
                       bool *is_outweighed) {
    uneven_signal *signal = &self->signal;
    const double parts = signal->is_complex ? 2 : 1;
    size_t sides = 0;
    found->count = 0;
    for (size_t listed = 0;
         self->search != NULL && found->count < found->most && sides < MOST_SIDES;) {
        const size_t count = found->count;
        const double error = tone_fit_error(signal);
        const double freedom = parts * (double)(signal->count - signal->baseline_terms) -
                               3 * (double)(count + sides + 1);
        if (freedom < 1 || error <= ROUNDING * (double)signal->count) {
            break;
        }
        fitted_tone tone = {0};
        const double share = find_best(self, error, &tone);
        const bool is_chance = could_be_chance(self, share, freedom);
        if (share == 0 || (count > 0 && is_chance && (!fills_list || listed >= wanted))) {
            break;
        }
        if (is_slow(self, tone.frequency) && signal->baseline_terms == 1) {
            *is_outweighed |= count == 0 && is_in_band(self, tone.frequency) && !is_chance;
            signal->baseline_terms = MOST_BASELINE_TERMS;
            tone_fit_level(signal);
            continue;
        }
        const size_t owner = owner_of(self, found, tone.frequency);
        const double power = 2 / parts * share * error / (double)signal->count;
        if (owner < count &&
            (listed < wanted || power > FAINT_SIDE * found->spreads[owner].power)) {
            take_side(signal, tone, power, &found->spreads[owner]);
            sides++;
        } else if (listed >= wanted && (owner < count || !could_be_side(found, power))) {
            break;
        } else {
            found->tones[count] = tone;
            found->spreads[count] =
                (tone_spread){tone.frequency, tone.frequency, tone.frequency, power, false};
            tone_fit_take(signal, found->tones, ++found->count);
            listed += is_listed(self, &found->tones[count]);
        }
    }
}

static int by_falling_amplitude(const void *left, const void *right) {
    const listed_peak *a = left;
    const listed_peak *b = right;
    return a->amplitude != b->amplitude
               ? (a->amplitude < b->amplitude) - (a->amplitude > b->amplitude)
               : (a->signal > b->signal) - (a->signal < b->signal);
}

/* Keeps the strongest of the rows from `first` on that are far enough apart. */
static void thin_out(const uneven *self, const peaks_request *request, size_t first,
                     peak_list *list) {
    qsort(list->rows + first, list->count - first, sizeof *list->rows, by_falling_amplitude);
    size_t end = first;
    for (size_t i = first; i < list->count && end - first < request->count; i++) {
        bool is_apart = true;
        for (size_t kept = first; kept < end; kept++) {
            const bool is_own = list->rows[kept].signal == list->rows[i].signal;
            is_apart = is_apart && fabs(list->rows[kept].frequency - list->rows[i].frequency) >=
                                       fmax(request->spacing, is_own ? 0 : 1 / self->duration);
        }
        list->rows[end] = list->rows[i];
        end += is_apart;
    }
    list->count = end;
}

bool uneven_peaks(uneven *self, const peaks_request *request, bool fills_list, peak_list *list) {
    const band *range = &self->range;
    const resources *limits = self->input->limits;
    const bool is_beyond = range->fmin > range->high || range->fmax < range->low;
    const double low = is_beyond                                   ? range->fmin
                       : isfinite(range->fmin) && range->two_sided ? fmin(range->fmin, range->low)
                                                                   : range->low;
    const double high = is_beyond && isfinite(range->fmax) ? range->fmax
                        : isfinite(range->fmax)            ? fmax(range->fmax, range->high)
                                                           : range->high;
    const size_t wanted =
        size_min(size_mul(request->count, request->spacing > 0 ? 4 : 1), MOST_TONES);
    const size_t most = wanted + UNLISTED_TONES;
    tone_list found = {arena_allocate(limits, most, sizeof *found.tones),
                       arena_allocate(limits, most, sizeof *found.spreads), 0, most};
    list->rows = calloc(size_add(size_mul(self->signals, wanted), most), sizeof *list->rows);
    if (found.tones == NULL || found.spreads == NULL ||
        (list->rows == NULL && !report_no_memory(limits->report)) ||
        !uneven_plan(self, low, high, SEARCH_TOLERANCE)) {
        return false;
    }
    for (size_t signal = 0; signal < self->signals; signal++) {
        if (!uneven_choose(self, signal)) {
            return false;
        }
        const size_t first = request->each ? list->count : 0;
        find_tones(self, wanted, fills_list, &found, &list->is_outweighed);
        for (size_t i = 0; i < found.count; i++) {
            fitted_tone *tone = &found.tones[i];
            tone->frequency =
                found.spreads[i].has_sides ? found.spreads[i].frequency : tone->frequency;
            list->rows[list->count] = (listed_peak){signal, range->center + tone->frequency,
                                                    amplitude_of(&found, i) * self->scale};
            list->count += is_listed(self, tone);
        }
        thin_out(self, request, first, list);
    }
    return true;
}
