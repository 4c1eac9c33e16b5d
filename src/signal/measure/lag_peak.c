/* A correlation is band-limited, so a windowed sinc gives its values between the samples. The
 * search goes along one axis at a time, on the line through the best point so far. */
#include "signal/measure/lag_peak.h"

#include <math.h>

#include "base/checked.h"

enum {
    MOST_RADIUS = 384,
    SCAN_REACH = 32, /* samples */
    SCAN_STEPS = 8,  /* to a sample */
    MOST_ROUNDS = 40,
    NARROWINGS = 4,
};

static const double MOST_TAPER = 20;
static const double SETTLED = 1e-5; /* samples */

size_t lag_box_radius(size_t axes, size_t overlap) {
    static const size_t radii[LAG_AXES] = {MOST_RADIUS, 96, 24};
    return size_min(radii[axes - 1], size_max(overlap / 2, 3));
}

static size_t side_of(const lag_box *box, size_t axis) {
    return 2 * box->radius[axis] + 1;
}

size_t lag_box_count(const lag_box *box) {
    return side_of(box, 0) * side_of(box, 1) * side_of(box, 2);
}

void lag_box_lags(const lag_box *box, size_t place, ptrdiff_t lags[LAG_AXES]) {
    for (size_t axis = LAG_AXES; axis-- > 0; place /= side_of(box, axis)) {
        lags[axis] = box->centre[axis] - (ptrdiff_t)box->radius[axis] +
                     (ptrdiff_t)(place % side_of(box, axis));
    }
}

/* A peak may lie a third of the radius from the centre. The rest is for the sinc. */
static double drift_of(const lag_box *box, size_t axis) {
    return floor((double)box->radius[axis] / 3);
}

/* Sets a weight for each whole lag of the axis. They sum to 1. */
static void weigh(const lag_box *box, size_t axis, double lag, double *weights) {
    const double reach = fmax((double)box->radius[axis] - drift_of(box, axis), 1);
    const double taper = fmin(MOST_TAPER, 2 + reach / 4);
    const double place = lag - (double)box->centre[axis] + (double)box->radius[axis];
    const double nearest = round(place);
    const double sine = sin(M_PI * (place - nearest)) * (fmod(nearest, 2) == 0 ? 1 : -1);
    double sum = 0;
    for (size_t i = 0; i < side_of(box, axis); i++) {
        const double away = place - (double)i;
        const double inside = 1 - away * away / (reach * reach);
        const double sinc = away == 0 ? 1 : (i % 2 == 0 ? sine : -sine) / (M_PI * away);
        weights[i] = inside > 0 ? sinc * (exp(taper * sqrt(inside)) - 1) : 0;
        sum += weights[i];
    }
    for (size_t i = 0; i < side_of(box, axis); i++) {
        weights[i] /= sum;
    }
}

typedef struct {
    const lag_surface *surface;
    size_t axis;
    double least, most; /* lags */
    double complex values[2 * MOST_RADIUS + 1];
} line;

static void cut_line(const lag_surface *surface, const double *lags, size_t axis, line *cut) {
    const lag_box *box = &surface->box;
    const double centre = (double)box->centre[axis];
    *cut = (line){.surface = surface,
                  .axis = axis,
                  .least = fmax(centre - drift_of(box, axis), -surface->most_lag),
                  .most = fmin(centre + drift_of(box, axis), surface->most_lag)};
    double weights[LAG_AXES][2 * MOST_RADIUS + 1] = {{0}};
    for (size_t each = 0; each < LAG_AXES; each++) {
        weigh(box, each, lags[each], weights[each]);
    }
    const size_t first = (axis + 1) % LAG_AXES;
    const size_t second = (axis + 2) % LAG_AXES;
    const double complex *value = surface->values;
    size_t at[LAG_AXES];
    for (at[0] = 0; at[0] < side_of(box, 0); at[0]++) {
        for (at[1] = 0; at[1] < side_of(box, 1); at[1]++) {
            for (at[2] = 0; at[2] < side_of(box, 2); at[2]++) {
                cut->values[at[axis]] +=
                    *value++ * (weights[first][at[first]] * weights[second][at[second]]);
            }
        }
    }
}

static double height_on(const line *cut, double lag) {
    const lag_surface *surface = cut->surface;
    double weights[2 * MOST_RADIUS + 1];
    weigh(&surface->box, cut->axis, lag, weights);
    double complex sum = 0;
    for (size_t i = 0; i < side_of(&surface->box, cut->axis); i++) {
        sum += cut->values[i] * weights[i];
    }
    return surface->rule == HEIGHT_MAGNITUDE ? cabs(sum) : (double)surface->rule * creal(sum);
}

double lag_peak_height(const lag_surface *surface, const double lags[LAG_AXES]) {
    line cut;
    cut_line(surface, lags, LAG_AXES - 1, &cut);
    return height_on(&cut, lags[LAG_AXES - 1]);
}

static double within(const line *cut, double lag) {
    return fmin(fmax(lag, cut->least), cut->most);
}

/* Walks uphill, and then fits ever narrower parabolas. */
static double climb_line(const line *cut, double lag) {
    double step = 1.0 / SCAN_STEPS;
    const double way = height_on(cut, lag + step) > height_on(cut, lag - step) ? step : -step;
    while (height_on(cut, within(cut, lag + way)) > height_on(cut, lag)) {
        lag = within(cut, lag + way);
    }
    for (int narrowing = 0; narrowing < NARROWINGS; narrowing++) {
        const double before = height_on(cut, lag - step);
        const double after = height_on(cut, lag + step);
        const double bend = 2 * height_on(cut, lag) - before - after;
        const double move = bend > 0 ? (after - before) / (2 * bend) : 0;
        lag = within(cut, lag + step * fmin(fmax(move, -1), 1));
        step /= 2;
    }
    return lag;
}

/* The highest of the line's peaks near `lag`, each judged by a parabola. */
static double scan_line(const line *cut, double lag) {
    const double from = within(cut, lag - SCAN_REACH);
    const size_t steps = (size_t)((within(cut, lag + SCAN_REACH) - from) * SCAN_STEPS);
    double best = height_on(cut, lag);
    double before = INFINITY;
    double here = INFINITY;
    for (size_t i = 0; i <= steps; i++) {
        const double after = height_on(cut, from + (double)i / SCAN_STEPS);
        if (here > before && here >= after) {
            const double slope = after - before;
            const double top = here + slope * slope / (8 * (2 * here - before - after));
            lag = top > best ? from + (double)(i - 1) / SCAN_STEPS : lag;
            best = fmax(best, top);
        }
        before = here;
        here = after;
    }
    return lag;
}

/* Returns how far the peak moved. */
static double move_along_each(const lag_surface *surface, double (*search)(const line *, double),
                              lag_peak *peak) {
    double moved = 0;
    line cut;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        if (surface->box.radius[axis] > 0) {
            cut_line(surface, peak->lags, axis, &cut);
            const double lag = search(&cut, peak->lags[axis]);
            moved = fmax(moved, fabs(lag - peak->lags[axis]));
            peak->lags[axis] = lag;
        }
    }
    return moved;
}

lag_peak lag_peak_climb(const lag_surface *surface, lag_peak start) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (move_along_each(surface, climb_line, &start) < SETTLED) {
            break;
        }
    }
    start.height = lag_peak_height(surface, start.lags);
    return start;
}

lag_peak lag_peak_find(const lag_surface *surface) {
    lag_peak peak = {0};
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        peak.lags[axis] = (double)surface->box.centre[axis];
    }
    (void)move_along_each(surface, scan_line, &peak);
    return lag_peak_climb(surface, peak);
}

bool lag_peak_has_strayed(const lag_box *box, const lag_peak *peak) {
    bool has_strayed = false;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        const double away = fabs(peak->lags[axis] - (double)box->centre[axis]);
        has_strayed = has_strayed || (box->radius[axis] > 0 && away >= drift_of(box, axis));
    }
    return has_strayed;
}
