#include "ops/measure/delay_place.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"

enum { MOST_MOVES = 64, MARGIN = 16, MARGIN_SHARE = 8, LONGEST_REFINED = 1 << 22 };

static const dtype WIDE = {SCALAR_FLOAT64, true};

/* So much lower a coefficient still counts as the same, once B is cut. */
static const double SAME_COEFFICIENT = 0.02;

/* A coefficient this near to 1 is that of a copy. In a quiet passage it may be further, since the
 * energy there is a difference of large sums. */
static const double LEAST_MISFIT = 1e-11;
static const double MOST_MISFIT = 1e-5;
static const double ENERGY_ROUNDING = 1e-14;

/* A peak is placed from rounded sums if it falls by so many times their error within a sample. */
static const double SHARP_FALL = 1000;

void search_release(search *self) {
    free(self->surface.values);
    stream_close(self->plain.sums);
}

double search_overlap(const search *self, const double lags[LAG_AXES]) {
    double samples = 1;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        samples *= (double)delay_operands_shared(&self->operands, axis, lround(lags[axis]));
    }
    return samples;
}

void lag_range_set(const delay_operands *operands, size_t axis, double least, double most,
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
        lag_range_set(&self->operands, axis, centre - reach, centre + reach, 1, &range);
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

bool search_load_sums(search *self, const correlation *from) {
    const lag_box *box = &self->surface.box;
    free(self->surface.values);
    double complex *values = self->surface.values = calloc(lag_box_count(box), sizeof *values);
    if (values == NULL) {
        (void)report_no_memory(self->operands.parts[0].samples->limits->report);
        return false;
    }
    bool well = true;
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

bool search_load_coefficients(search *self, const lag_peak *about) {
    lag_surface *surface = &self->surface;
    centre_box(self, about->lags);
    overlap sums[2] = {0};
    const bool well = cover_box(self) && search_load_sums(self, &self->plain) &&
                      delay_operands_overlap(&self->operands, 0, &surface->box, &sums[0]) &&
                      delay_operands_overlap(&self->operands, 1, &surface->box, &sums[1]);
    const size_t count = surface->values != NULL ? lag_box_count(&surface->box) : 0;
    for (size_t i = 0; well && i < count; i++) {
        ptrdiff_t lags[LAG_AXES];
        lag_box_lags(&surface->box, i, lags);
        surface->values[i] = overlap_coefficient(surface->values[i], overlap_at(&sums[0], lags),
                                                 overlap_at(&sums[1], lags));
    }
    free(sums[0].cells);
    free(sums[1].cells);
    return well;
}

static lag_peak nearest_whole(const lag_surface *surface, lag_peak peak) {
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        peak.lags[axis] = round(peak.lags[axis]);
    }
    peak.height = lag_peak_height(surface, peak.lags);
    return peak;
}

/* An exact match stays where it is: a sinc would take a kink beside it for a higher peak. */
static bool is_exact(const lag_peak *peak, double misfit) {
    return peak->height > 1 - misfit;
}

bool candidate_is_copy(const candidate *match) {
    bool is_whole = true;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        is_whole = is_whole && match->peak.lags[axis] == round(match->peak.lags[axis]);
    }
    return is_whole && is_exact(&match->peak, match->misfit) && match->error < match->misfit;
}

bool candidate_is_excerpt(const search *self, const candidate *match) {
    return candidate_is_copy(match) &&
           search_overlap(self, match->peak.lags) == search_overlap(self, (double[LAG_AXES]){0});
}

/* The top of a broad peak can lie beyond the box, which then follows it. */
static bool climb(search *self, double misfit, lag_peak *peak) {
    bool has_strayed = true;
    for (int move = 0; has_strayed && move < MOST_MOVES; move++) {
        if (!search_load_coefficients(self, peak)) {
            return false;
        }
        lag_peak whole = nearest_whole(&self->surface, *peak);
        if (!is_exact(&whole, misfit)) {
            *peak = lag_peak_climb(&self->surface, *peak);
            whole = nearest_whole(&self->surface, *peak);
        }
        *peak = is_exact(&whole, misfit) ? whole : *peak;
        has_strayed = !is_exact(&whole, misfit) && lag_peak_has_strayed(&self->surface.box, peak);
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

candidate candidate_at(search *self, const lag_match *match, size_t way) {
    const height_rule upright = self->operands.type.is_complex ? HEIGHT_MAGNITUDE : HEIGHT_POSITIVE;
    candidate start = {
        .rule = way == INVERTED ? HEIGHT_NEGATIVE : upright,
        .misfit = fmin(LEAST_MISFIT + ENERGY_ROUNDING / (match->share * match->share), MOST_MISFIT),
        .evenness = 1,
        .is_level = match->is_level};
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        start.peak.lags[axis] = (double)match->lags[axis];
    }
    self->surface.rule = start.rule;
    centre_box(self, start.peak.lags);
    return start;
}

/* In a narrow band, the highest peak of the sums need not hold their highest sample. */
bool candidate_place(search *self, const lag_match *match, size_t way, bool by_sums,
                     candidate *placed) {
    *placed = candidate_at(self, match, way);
    if (by_sums && !(cover_box(self) && search_load_sums(self, &self->plain))) {
        return false;
    }
    placed->peak = by_sums ? lag_peak_find(&self->surface) : placed->peak;
    if (!climb(self, placed->misfit, &placed->peak)) {
        return false;
    }
    placed->error = self->plain.rounding / match->share;
    placed->is_blunt = is_blunt(self, placed);
    placed->prominence = placed->peak.height * sqrt(search_overlap(self, placed->peak.lags)) /
                         self->survey.usual_match;
    return true;
}

/* What lies just outside the overlap, such as silence before A starts, pulls a broad peak aside.
 * So the peak is placed again with B cut to the inside of the overlap, unless that loses the match.
 * On a long signal the pull is too small to matter, but the rounding of its sums may. */
bool candidate_refine(const search *whole, candidate *best) {
    search cut = {.operands = whole->operands,
                  .surface = {.rule = best->rule, .most_lag = whole->surface.most_lag}};
    delay_operands *operands = &cut.operands;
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
    if (kept == 0 || best->is_refined || candidate_is_copy(best) ||
        (!best->is_blunt && kept > LONGEST_REFINED)) {
        return true;
    }
    lag_peak inner = best->peak;
    const bool well = climb(&cut, best->misfit, &inner);
    search_release(&cut);
    if (inner.height > best->peak.height * (1 - SAME_COEFFICIENT)) {
        best->peak = inner;
    }
    best->is_refined = true;
    return well;
}
