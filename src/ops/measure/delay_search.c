/* A scan of the whole lags names a few matches. Each is placed between the samples, where its
 * coefficient is greatest, and the best of them is then placed more exactly. */
#include "ops/measure/delay_search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "ops/measure/delay_scan.h"

enum { MOST_MOVES = 64, MARGIN = 16, MARGIN_SHARE = 8, LONGEST_REFINED = 1 << 22 };
enum { UPRIGHT, INVERTED };

static const dtype WIDE = {SCALAR_FLOAT64, true};

/* So much lower a coefficient still counts as the same, once B is cut. */
static const double SAME_COEFFICIENT = 0.02;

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

/* A peak is placed from rounded sums if it falls by so many times their error within a sample. */
static const double SHARP_FALL = 1000;

typedef struct {
    delay_operands operands;
    const delay_request *request;
    correlation plain;
    lag_survey survey;
    lag_surface surface;
} search;

typedef struct {
    lag_peak peak; /* its height is the coefficient, by its rule; 0 if there is no match */
    height_rule rule;
    double error;      /* of that coefficient, from the rounding of the sums */
    bool is_blunt;     /* that error could move it */
    bool is_quiet;     /* another match is stronger */
    double prominence; /* over the other lags */
} candidate;

static double overlap_of(const search *self, const double lags[LAG_AXES]) {
    double samples = 1;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        samples *= (double)delay_operands_shared(&self->operands, axis, lround(lags[axis]));
    }
    return samples;
}

/* Of the lags from `least` to `most`, those at which `shared` samples or more overlap. */
static void set_range(const delay_operands *operands, size_t axis, double least, double most,
                      size_t shared, lag_range *range) {
    const double first = fmax(least, (double)shared - (double)operands->shapes[1][axis]);
    const double last = fmin(most, (double)operands->shapes[0][axis] - (double)shared);
    range->first[axis] = (ptrdiff_t)first;
    range->count[axis] = (size_t)(last - first) + 1;
}

static lag_range range_of_box(const search *self, size_t radii) {
    const lag_box *box = &self->surface.box;
    lag_range range;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        const double centre = (double)box->centre[axis];
        const double reach = (double)(radii * box->radius[axis]);
        set_range(&self->operands, axis, centre - reach, centre + reach, 1, &range);
    }
    return range;
}

static void centre_box(search *self, const double lags[LAG_AXES]) {
    const delay_operands *operands = &self->operands;
    lag_box *box = &self->surface.box;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        const size_t in_a = operands->shapes[0][axis];
        const size_t in_b = operands->shapes[1][axis];
        box->centre[axis] = lround(fmax(fmin(lags[axis], (double)in_a - 1), 1 - (double)in_b));
        const size_t shared = delay_operands_shared(operands, axis, box->centre[axis]);
        box->radius[axis] = size_min(in_a, in_b) > 1 ? lag_box_radius(operands->axes, shared) : 0;
    }
}

/* Fills the surface from a correlation. Lags that it lacks are 0. */
static bool load_surface(search *self, const correlation *from) {
    const lag_box *box = &self->surface.box;
    free(self->surface.values);
    double complex *values = self->surface.values = calloc(lag_box_count(box), sizeof *values);
    bool well = values != NULL || report_no_memory(from->sums->limits->report);
    for (size_t i = 0; well && i < lag_box_count(box); i++) {
        ptrdiff_t lags[LAG_AXES];
        lag_box_lags(box, i, lags);
        size_t place = 0;
        bool exists = true;
        for (size_t axis = 0; axis < LAG_AXES; axis++) {
            const size_t index = (size_t)(lags[axis] - from->range.first[axis]);
            exists = exists && index < from->range.count[axis];
            place = place * from->range.count[axis] + index;
        }
        well = !exists || stream_read_at(from->sums, WIDE, &values[i], place, 1);
    }
    return well;
}

/* Correlates again if the box has lags that the sums lack. */
static bool cover_box(search *self) {
    const lag_range needed = range_of_box(self, 1);
    const lag_range *held = &self->plain.range;
    bool is_covered = self->plain.sums != NULL;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        is_covered = is_covered && needed.first[axis] >= held->first[axis] &&
                     (size_t)(needed.first[axis] - held->first[axis]) + needed.count[axis] <=
                         held->count[axis];
    }
    const lag_range wider = range_of_box(self, self->operands.axes == 1 ? 4 : 2);
    return is_covered || delay_correlate(&self->operands, &wider, SUMS_EXACT, &self->plain);
}

static bool load_coefficients(search *self, const lag_peak *about) {
    lag_surface *surface = &self->surface;
    centre_box(self, about->lags);
    overlap sums[2] = {0};
    const bool well = cover_box(self) && load_surface(self, &self->plain) &&
                      delay_operands_overlap(&self->operands, 0, &surface->box, &sums[0]) &&
                      delay_operands_overlap(&self->operands, 1, &surface->box, &sums[1]);
    for (size_t i = 0; well && i < lag_box_count(&surface->box); i++) {
        ptrdiff_t lags[LAG_AXES];
        lag_box_lags(&surface->box, i, lags);
        surface->values[i] = overlap_coefficient(surface->values[i], overlap_at(&sums[0], lags),
                                                 overlap_at(&sums[1], lags));
    }
    free(sums[0].cells);
    free(sums[1].cells);
    return well;
}

/* The coefficient at the whole lag in the middle of the box. */
static lag_peak centre_of(const lag_surface *surface) {
    lag_peak centre = {0};
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        centre.lags[axis] = (double)surface->box.centre[axis];
    }
    centre.height = lag_peak_height(surface, centre.lags);
    return centre;
}

/* An exact match stays where it is: a sinc would take a kink beside it for a higher peak. */
static bool is_exact(const lag_peak *peak) {
    return peak->height > 1 - 1e-11;
}

/* The top of a broad peak can lie beyond the box, which then follows it. */
static bool climb(search *self, lag_peak *peak) {
    bool has_strayed = true;
    for (int move = 0; has_strayed && move < MOST_MOVES; move++) {
        if (!load_coefficients(self, peak)) {
            return false;
        }
        const lag_peak centre = centre_of(&self->surface);
        *peak = is_exact(&centre) ? centre : lag_peak_climb(&self->surface, *peak);
        has_strayed = !is_exact(&centre) && lag_peak_has_strayed(&self->surface.box, peak);
    }
    peak->height = fmin(peak->height, 1);
    return true;
}

static bool is_blunt(const search *self, const candidate *placed) {
    bool found = false;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        lag_peak beside = placed->peak;
        beside.lags[axis]++;
        const double fall = placed->peak.height - lag_peak_height(&self->surface, beside.lags);
        found = found || (self->surface.box.radius[axis] > 0 && fall < SHARP_FALL * placed->error);
    }
    return found;
}

static candidate candidate_at(search *self, const lag_match *match, size_t way) {
    const height_rule upright = self->operands.type.is_complex ? HEIGHT_MAGNITUDE : HEIGHT_POSITIVE;
    candidate start = {.rule = way == INVERTED ? HEIGHT_NEGATIVE : upright};
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        start.peak.lags[axis] = (double)match->lags[axis];
    }
    self->surface.rule = start.rule;
    centre_box(self, start.peak.lags);
    return start;
}

/* In a narrow band, the highest peak of the sums need not hold their highest sample. */
static bool place(search *self, const lag_match *match, size_t way, bool by_sums,
                  candidate *placed) {
    *placed = candidate_at(self, match, way);
    if (by_sums && !(cover_box(self) && load_surface(self, &self->plain))) {
        return false;
    }
    placed->peak = by_sums ? lag_peak_find(&self->surface) : placed->peak;
    if (!climb(self, &placed->peak)) {
        return false;
    }
    placed->error = self->plain.rounding / match->share;
    placed->is_blunt = is_blunt(self, placed);
    placed->prominence =
        placed->peak.height * sqrt(overlap_of(self, placed->peak.lags)) / self->survey.usual_match;
    return true;
}

/* By how much chance and rounding could have raised its coefficient. */
static double doubt_of(const search *self, const candidate *match) {
    const double height = match->peak.height;
    return CLEARLY_CLOSER * (1 - height * height) / sqrt(overlap_of(self, match->peak.lags)) +
           match->error + PLACING_ERROR;
}

static bool lies_at(const lag_match *match, const lag_peak *peak) {
    bool is_near = true;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        is_near = is_near && fabs((double)match->lags[axis] - peak->lags[axis]) < 1;
    }
    return is_near;
}

/* The periods of a steady signal all match alike. The strongest of them is the nearest. */
static bool best_one_way(search *self, size_t way, candidate *best) {
    const lag_survey *survey = &self->survey;
    const lag_match *strongest = &survey->strongest[way];
    const lag_match *closest = &survey->closest[way];
    const double least = LEAST_SAMPLED_SHARE * fmax(survey->closest[UPRIGHT].coefficient,
                                                    survey->closest[INVERTED].coefficient);
    *best = (candidate){0};
    if (strongest->coefficient > least && !place(self, strongest, way, true, best)) {
        return false;
    }
    if (closest->coefficient <= least || (best->peak.height > 0 && lies_at(closest, &best->peak))) {
        return true;
    }
    candidate rival;
    if (!place(self, closest, way, false, &rival)) {
        return false;
    }
    rival.is_quiet = true;
    if (best->peak.height == 0 || rival.peak.height - doubt_of(self, &rival) > best->peak.height) {
        *best = rival;
    }
    return true;
}

static bool best_plain(search *self, candidate *best) {
    candidate trough;
    if (!best_one_way(self, UPRIGHT, best)) {
        return false;
    }
    if (best->peak.height > 1 - PLACING_ERROR) {
        return true;
    }
    if (!best_one_way(self, INVERTED, &trough)) {
        return false;
    }
    const double misfit = 1 - trough.peak.height + trough.error + PLACING_ERROR;
    if (trough.peak.height > INVERTED_MARGIN * best->peak.height ||
        (trough.peak.height > 0 && misfit < INVERTED_MISFIT * (1 - best->peak.height))) {
        *best = trough;
    }
    return true;
}

/* The peak keeps the height that it has among the whitened sums. */
static bool find_whitened(search *self, const lag_range *range, candidate *best) {
    correlation whitened = {0};
    lag_survey survey;
    bool well = delay_correlate(&self->operands, range, SUMS_WHITENED, &whitened) &&
                delay_scan(&self->operands, &whitened, true, self->request->most_lag, &survey);
    *best = (candidate){0};
    for (size_t way = UPRIGHT; well && way <= INVERTED; way++) {
        if (survey.strongest[way].score > best->peak.height / 2) {
            candidate found = candidate_at(self, &survey.strongest[way], way);
            well = load_surface(self, &whitened);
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
    if (!load_coefficients(self, &whitened.peak)) {
        return false;
    }
    const double height = fmin(lag_peak_height(&self->surface, whitened.peak.lags), 1);
    const bool is_plain_exact = best->peak.height > 1 - PLACING_ERROR / 100;
    if (!is_plain_exact && !(best->prominence >= WEAK_HEIGHT && best->peak.height > 2 * height)) {
        *best = whitened;
        best->peak.height = height;
    }
    return true;
}

/* What lies just outside the overlap, such as silence before A starts, pulls a broad peak aside.
 * So the peak is placed again with B cut to the inside of the overlap, unless that loses the match.
 * On a long signal the pull is too small to matter, but the rounding of its sums may. */
static bool refine(search *self, candidate *best) {
    delay_operands *operands = &self->operands;
    const size_t missing = LAG_AXES - operands->axes;
    size_t kept = 1;
    for (size_t axis = missing; axis < LAG_AXES; axis++) {
        const size_t in_b = operands->shapes[1][axis];
        const ptrdiff_t lag = lround(best->peak.lags[axis]);
        const ptrdiff_t beyond = lag + (ptrdiff_t)in_b - (ptrdiff_t)operands->shapes[0][axis];
        const margins outside = {lag < 0 ? (size_t)-lag : 0, beyond > 0 ? (size_t)beyond : 0};
        const size_t shared = in_b - size_min(outside.before + outside.after, in_b);
        const size_t margin = size_min(MARGIN, shared / MARGIN_SHARE);
        operands->parts[1].cut[axis - missing] =
            (margins){outside.before + margin, outside.after + margin};
        kept *= shared - 2 * margin;
    }
    const bool is_settled = is_exact(&best->peak) && best->error < 1e-11 &&
                            best->peak.lags[LAG_AXES - 1] == round(best->peak.lags[LAG_AXES - 1]);
    if (kept == 0 || (!best->is_blunt && (kept > LONGEST_REFINED || is_settled))) {
        return true;
    }
    stream_close(self->plain.sums);
    self->plain.sums = NULL;
    self->surface.rule = best->rule;
    lag_peak inner = best->peak;
    if (!climb(self, &inner)) {
        return false;
    }
    if (inner.height > best->peak.height * (1 - SAME_COEFFICIENT)) {
        best->peak = inner;
    }
    return true;
}

static delay_verdict judge(const search *self, const candidate *best) {
    const lag_peak *peak = &best->peak;
    const double least_overlap = delay_least_overlap(&self->operands);
    if (peak->height == 0) {
        return DELAY_UNCLEAR;
    }
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        const bool moves = self->operands.shapes[0][axis] + self->operands.shapes[1][axis] > 2;
        if (moves && fabs(peak->lags[axis]) > self->request->most_lag - 0.5) {
            return DELAY_AT_LIMIT;
        }
    }
    const double fisher = best->prominence * atanh(peak->height) / peak->height;
    if (best->prominence < WEAK_HEIGHT &&
        (peak->height < WEAK_COEFFICIENT || (best->is_quiet && fisher < CHANCE_HEIGHT))) {
        return DELAY_UNCLEAR;
    }
    return overlap_of(self, peak->lags) < fmax(least_overlap, 3) ? DELAY_AT_END : DELAY_CLEAR;
}

/* Lags beyond the limit show what is usual, and give the peak and the whitening their room. */
static lag_range searched_range(const search *self) {
    const delay_operands *operands = &self->operands;
    const size_t margin = operands->axes == 1 ? 2 * (size_t)WHITENING_MARGIN
                                              : lag_box_radius(operands->axes, SIZE_MAX);
    const double reach = ceil(self->request->most_lag) + (double)margin;
    lag_range range;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        const size_t shared = size_ceil_div(delay_operands_shared(operands, axis, 0), 4);
        set_range(operands, axis, -reach, reach, shared, &range);
    }
    return range;
}

bool delay_search(const delay_operands *operands, const delay_request *request,
                  delay_found *found) {
    search self = {
        .operands = *operands, .request = request, .surface.most_lag = request->most_lag};
    const lag_range range = searched_range(&self);
    candidate whitened = {0};
    candidate best = {0};
    const bool well =
        (!request->whitens || find_whitened(&self, &range, &whitened)) &&
        delay_correlate(operands, &range, SUMS_QUICK, &self.plain) &&
        delay_scan(operands, &self.plain, false, request->most_lag, &self.survey) &&
        best_plain(&self, &best) &&
        (request->whitens ? prefer_whitened(&self, whitened, &best)
                          : judge(&self, &best) == DELAY_UNCLEAR || refine(&self, &best));
    free(self.surface.values);
    stream_close(self.plain.sums);
    found->verdict = judge(&self, &best);
    found->correlation = best.rule == HEIGHT_NEGATIVE ? -best.peak.height : best.peak.height;
    memcpy(found->lags, best.peak.lags, sizeof found->lags);
    return well;
}
