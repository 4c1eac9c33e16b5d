/* The best tone is refined and taken out before the next is sought, and its aliases go with it. So
 * the search covers all frequencies, also where only a band of them is to be listed. */
#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/checked.h"
#include "ops/analysis/uneven.h"

enum { MOST_CANDIDATES = 24, UNLISTED_TONES = 16, MOST_TONES = 1024 };

static const double SEARCH_TOLERANCE = 1e-3;
static const double FEWEST_PERIODS = 0.8;

/* A maximum this close to the highest may pass it once both are refined. */
static const double RIVAL = 0.95;

/* A tone outside the band must explain so much more than one inside, which may be its alias. */
static const double OUTSIDER = 0.8;

/* The tones end where noise alone would give one as good with this chance, or at the rounding. */
static const double CHANCE = 0.01;
static const double ROUNDING = 1e-26;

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
            least = fmax(RIVAL * best->merit, count == MOST_CANDIDATES ? best[count - 1].merit : 0);
        }
    }
    while (count > 0 && best[count - 1].merit < RIVAL * best->merit) {
        count--;
    }
    return count;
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
        const double merit = merit_of(self, tone.frequency, share);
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

/* Of the chosen signal. Gives their count. A drift is fitted first as a parabola. */
static size_t find_tones(uneven *self, size_t wanted, bool fills_list, fitted_tone *tones,
                         size_t most, bool *is_outweighed) {
    uneven_signal *signal = &self->signal;
    const double parts = signal->is_complex ? 2 : 1;
    size_t count = 0;
    for (size_t listed = 0; self->search != NULL && listed < wanted && count < most;) {
        const double error = tone_fit_error(signal);
        const double freedom =
            parts * (double)(signal->count - signal->baseline_terms) - 3 * (double)(count + 1);
        if (freedom < 1 || error <= ROUNDING * (double)signal->count) {
            break;
        }
        tones[count] = (fitted_tone){0};
        const double share = find_best(self, error, &tones[count]);
        if (share == 0 || (count > 0 && !fills_list && could_be_chance(self, share, freedom))) {
            break;
        }
        if (is_slow(self, tones[count].frequency) && signal->baseline_terms == 1) {
            *is_outweighed |= count == 0 && is_in_band(self, tones[count].frequency) &&
                              !could_be_chance(self, share, freedom);
            signal->baseline_terms = MOST_BASELINE_TERMS;
            tone_fit_level(signal);
            continue;
        }
        tone_fit_take(signal, tones, ++count);
        listed += is_listed(self, &tones[count - 1]);
    }
    return count;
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
    fitted_tone *tones = arena_allocate(limits, most, sizeof *tones);
    list->rows = calloc(size_add(size_mul(self->signals, wanted), most), sizeof *list->rows);
    if (tones == NULL || (list->rows == NULL && !report_no_memory(limits->report)) ||
        !uneven_plan(self, low, high, SEARCH_TOLERANCE)) {
        return false;
    }
    for (size_t signal = 0; signal < self->signals; signal++) {
        if (!uneven_choose(self, signal)) {
            return false;
        }
        const size_t first = request->each ? list->count : 0;
        const size_t count =
            find_tones(self, wanted, fills_list, tones, most, &list->is_outweighed);
        for (const fitted_tone *tone = tones; tone < tones + count; tone++) {
            list->rows[list->count] = (listed_peak){signal, range->center + tone->frequency,
                                                    hypot(tone->re, tone->im) * self->scale};
            list->count += is_listed(self, tone);
        }
        thin_out(self, request, first, list);
    }
    return true;
}
