/* A scan of the whole lags names a few matches. Each is placed between the samples, where its
 * coefficient is greatest, and the best of them is then placed more exactly. */
#include "ops/measure/delay_search.h"

#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "ops/measure/delay_drift.h"
#include "ops/measure/delay_place.h"
#include "ops/measure/delay_survey.h"

/* Placing a peak changes its coefficient by less than this. */
static const double PLACING_ERROR = 1e-6;

/* Between two samples, a peak can be higher than they are by about the inverse of this. */
static const double LEAST_SAMPLED_SHARE = 0.6;

/* A match replaces a stronger one if it is closer by so many standard errors. */
static const double CLEARLY_CLOSER = 5;

/* A trough is the answer only if it is clearly deeper than the peak is high, or leaves only a
 * share of the misfit. */
static const double INVERTED_MARGIN = 1.05;
static const double INVERTED_MISFIT = 0.25;

/* A peak is in doubt if it is below both: a coefficient, and a multiple of the RMS of all lags. One
 * that is not also the strongest needs the last multiple too, on Fisher's scale. */
static const double WEAK_COEFFICIENT = 0.5;
static const double WEAK_HEIGHT = 8;
static const double CHANCE_HEIGHT = 3;

/* Any match must be so many standard errors from what unrelated white noises give. */
static const double LEAST_ERRORS = 4.5;

/* Until it is refined, the ends of the overlap may lower a coefficient by so much. */
static const double EDGE_ERROR = 0.02;

/* By how much chance and rounding could have raised its coefficient. */
static double doubt_of(const search *self, const candidate *match) {
    const double height = match->peak.height;
    return CLEARLY_CLOSER * (1 - height * height) / sqrt(search_overlap(self, match->peak.lags)) +
           match->error + PLACING_ERROR;
}

static bool lies_at(const lag_match *match, const lag_peak *peak) {
    bool is_near = true;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        is_near = is_near && fabs((double)match->lags[axis] - peak->lags[axis]) < 1;
    }
    return is_near;
}

/* A ring-down matches itself a period later too, but not at the same level. */
static bool is_truer_copy(const search *self, const candidate *rival, const candidate *best) {
    return candidate_is_excerpt(self, rival) &&
           (!candidate_is_copy(best) || (rival->is_level && !best->is_level));
}

/* The periods of a steady signal all match alike. The strongest of them is the nearest. */
static bool best_one_way(search *self, size_t way, candidate *best) {
    const lag_survey *survey = &self->survey;
    const lag_match *strongest = &survey->strongest[way];
    const lag_match *closest = &survey->closest[way];
    const double least = LEAST_SAMPLED_SHARE * fmax(survey->closest[UPRIGHT].coefficient,
                                                    survey->closest[INVERTED].coefficient);
    *best = (candidate){0};
    if (strongest->coefficient > least && !candidate_place(self, strongest, way, true, best)) {
        return false;
    }
    if (closest->coefficient <= least || (best->peak.height > 0 && lies_at(closest, &best->peak))) {
        return true;
    }
    candidate rival;
    if (!candidate_place(self, closest, way, false, &rival)) {
        return false;
    }
    rival.is_quiet = true;
    const double bar = rival.peak.height - doubt_of(self, &rival);
    if (bar > best->peak.height && best->peak.height > 1 - EDGE_ERROR &&
        !candidate_refine(self, best)) {
        return false;
    }
    if (best->peak.height == 0 || bar > best->peak.height || is_truer_copy(self, &rival, best)) {
        *best = rival;
    }
    return true;
}

static bool best_plain(search *self, candidate *best) {
    candidate trough;
    if (!best_one_way(self, UPRIGHT, best)) {
        return false;
    }
    if (candidate_is_excerpt(self, best) && best->is_level) {
        return true;
    }
    if (!best_one_way(self, INVERTED, &trough)) {
        return false;
    }
    const double misfit = 1 - trough.peak.height + trough.error + PLACING_ERROR;
    if (is_truer_copy(self, &trough, best) ||
        trough.peak.height > INVERTED_MARGIN * best->peak.height ||
        (trough.peak.height > 0 && misfit < INVERTED_MISFIT * (1 - best->peak.height))) {
        *best = trough;
    }
    return true;
}

static bool search_sums(search *self, const lag_range *range, sums_kind kind, candidate *best) {
    return delay_correlate(&self->operands, range, kind, &self->plain) &&
           delay_survey(&self->operands, &self->plain, false, self->surface.most_lag,
                        &self->survey) &&
           best_plain(self, best);
}

/* A better match may lie in a passage that is too quiet for the quick sums. */
static bool find_plain(search *self, const lag_range *range, candidate *best) {
    return search_sums(self, range, SUMS_QUICK, best) &&
           (!self->survey.has_drowned || dtype_precision(self->operands.type) == FFTK_DOUBLE ||
            best->peak.height > 1 - PLACING_ERROR || search_sums(self, range, SUMS_EXACT, best));
}

/* The peak keeps the height that it has among the whitened sums. */
static bool find_whitened(search *self, const lag_range *range, candidate *best) {
    correlation whitened = {0};
    lag_survey survey;
    bool well = delay_correlate(&self->operands, range, SUMS_WHITENED, &whitened) &&
                delay_survey(&self->operands, &whitened, true, self->surface.most_lag, &survey);
    *best = (candidate){0};
    for (size_t way = UPRIGHT; well && way <= INVERTED; way++) {
        if (survey.strongest[way].score > best->peak.height / 2) {
            candidate found = candidate_at(self, &survey.strongest[way], way);
            well = search_load_sums(self, &whitened);
            found.peak = well ? lag_peak_find(&self->surface) : found.peak;
            found.prominence = found.peak.height / survey.usual_sum;
            *best = found.peak.height > INVERTED_MARGIN * best->peak.height ? found : *best;
        }
    }
    stream_close(whitened.sums);
    return well;
}

/* Whitening evens out frequencies, but not loudness. So a plain match that is exact, or that stands
 * out and is far closer, still wins. */
static bool prefer_whitened(search *self, candidate whitened, candidate *best) {
    if (whitened.peak.height == 0) {
        return true;
    }
    self->surface.rule = whitened.rule;
    if (!search_load_coefficients(self, &whitened.peak)) {
        return false;
    }
    const double height = fmin(lag_peak_height(&self->surface, whitened.peak.lags), 1);
    const bool is_plain_exact = best->peak.height > 1 - PLACING_ERROR / 100;
    if (!is_plain_exact && !(best->prominence >= WEAK_HEIGHT && best->peak.height > 2 * height)) {
        *best = whitened;
        best->is_whitened = true;
        best->peak.height = height;
    }
    return true;
}

static bool is_weak(const candidate *match) {
    return match->peak.height < WEAK_COEFFICIENT || match->is_quiet;
}

/* A limit on the lags may leave only those at which bursts meet, and then what is usual already
 * allows for them. */
static bool stands_out(const search *self, const candidate *best) {
    const double height = best->peak.height;
    if (best->is_whitened) {
        return best->prominence >= WEAK_HEIGHT || height >= WEAK_COEFFICIENT;
    }
    const double errors = atanh(height) * sqrt(search_overlap(self, best->peak.lags));
    const double uneven = sqrt(best->evenness);
    const double over_usual =
        errors / self->survey.usual_match * (isfinite(self->surface.most_lag) ? 1 : uneven);
    if (errors * uneven < LEAST_ERRORS) {
        return false;
    }
    return height < WEAK_COEFFICIENT ? best->prominence >= WEAK_HEIGHT && over_usual >= LEAST_ERRORS
                                     : !best->is_quiet || over_usual >= CHANCE_HEIGHT;
}

static bool finish_plain(search *self, candidate *best) {
    return best->peak.height == 0 ||
           ((!is_weak(best) || search_overlap(self, best->peak.lags) == 0 ||
             delay_operands_evenness(&self->operands, best->peak.lags, &best->evenness)) &&
            (!stands_out(self, best) || candidate_refine(self, best)));
}

static delay_verdict judge(const search *self, const candidate *best) {
    const lag_peak *peak = &best->peak;
    const double least_overlap = delay_least_overlap(&self->operands);
    if (peak->height == 0) {
        return DELAY_UNCLEAR;
    }
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        const bool moves = self->operands.shapes[0][axis] + self->operands.shapes[1][axis] > 2;
        if (moves && fabs(peak->lags[axis]) > self->surface.most_lag - 0.5) {
            return DELAY_AT_LIMIT;
        }
    }
    if (!stands_out(self, best)) {
        return DELAY_UNCLEAR;
    }
    return search_overlap(self, peak->lags) < fmax(least_overlap, 3) ? DELAY_AT_END : DELAY_CLEAR;
}

/* A match that towers over the other lags is no drift, and nor is one that is all but exact. */
static bool rule_out_drift(const search *self, const candidate *best, delay_verdict *verdict) {
    bool is_drift = false;
    const bool well = *verdict != DELAY_CLEAR || best->is_whitened ||
                      best->prominence >= WEAK_HEIGHT || best->peak.height > 1 - PLACING_ERROR ||
                      delay_is_only_drift(&self->operands, best->peak.lags, &is_drift);
    *verdict = is_drift ? DELAY_DRIFT : *verdict;
    return well;
}

/* Lags beyond the limit show what is usual, and give the peak and the whitening their room. */
static lag_range searched_range(const search *self) {
    const delay_operands *operands = &self->operands;
    const size_t margin = operands->axes == 1 ? 2 * (size_t)WHITENING_MARGIN
                                              : lag_box_radius(operands->axes, SIZE_MAX);
    const double reach = ceil(self->surface.most_lag) + (double)margin;
    lag_range range;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        const size_t shared = size_ceil_div(delay_operands_shared(operands, axis, 0), 4);
        lag_range_set(operands, axis, -reach, reach, shared, &range);
    }
    return range;
}

bool delay_search(const delay_operands *operands, const delay_request *request,
                  delay_found *found) {
    search self = {.operands = *operands, .surface.most_lag = request->most_lag};
    const lag_range range = searched_range(&self);
    candidate whitened = {0};
    candidate best = {0};
    const bool well = (!request->whitens || find_whitened(&self, &range, &whitened)) &&
                      find_plain(&self, &range, &best) && prefer_whitened(&self, whitened, &best) &&
                      (best.is_whitened || finish_plain(&self, &best));
    search_release(&self);
    found->verdict = judge(&self, &best);
    found->correlation = best.rule == HEIGHT_NEGATIVE ? -best.peak.height : best.peak.height;
    memcpy(found->lags, best.peak.lags, sizeof found->lags);
    return well && rule_out_drift(&self, &best, &found->verdict);
}
