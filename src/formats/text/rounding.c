#include "formats/text/rounding.h"

#include <math.h>

#include "base/checked.h"
#include "formats/text/step_profile.h"

enum { FEWEST_LEAPS = 3, MOST_DIGITS = 7, JUDGED_ROWS = 64, LONGEST_TICK_SECONDS = 60 };

/* Rounding to a grid makes steps of two lengths, and spreads the longer ones as evenly as can be.
 * Lost rows do not come like that, but for days of the week. */
static bool leaps_evenly(const column *time, cell_store *times, double *step) {
    const trend *of = &time->trend;
    const double tick = of->greatest_step - of->least_step;
    const double shorter = fmin(fabs(of->least_step), fabs(of->greatest_step));
    if (!step_is_resolution(tick) || fabs(shorter / tick - 1) > 0.01 || time->counts_samples ||
        tick / time->per_second > LONGEST_TICK_SECONDS) {
        return true;
    }
    size_t leaps = 0;
    size_t run = 0; /* steps since the last leap */
    size_t shortest = SIZE_MAX;
    size_t longest = 0;
    double last = -shorter;
    row_walk walk = walk_of(times, WALK_DOWN);
    for (const double *at; (at = walk_next(&walk)) != NULL; last = *at) {
        const double ticks = (*at - last) / tick;
        if (fabs(ticks - 2) < 0.02) {
            shortest = leaps++ > 0 ? size_min(shortest, run) : shortest;
            run = 0;
        } else if (fabs(ticks - 1) < 0.02) {
            longest = size_max(longest, ++run);
        } else {
            return true;
        }
    }
    *step = leaps >= FEWEST_LEAPS && longest <= shortest + 2 ? last / (double)(times->rows - 1) : 0;
    return !walk.failed;
}

/* Of the last digit. */
static double worth(double value, int digits) {
    return value == 0 ? 0 : pow(10, floor(log10(fabs(value)) + 1e-9) + 1 - digits);
}

/* The significant digits of the stamps at both ends. */
static bool count_digits_used(const cell_store *times, double origin, int *digits) {
    double ends[2 * JUDGED_ROWS];
    const size_t count = size_min(JUDGED_ROWS, times->rows);
    if (!cells_read(times, ends, 0, count) ||
        !cells_read(times, ends + count, times->rows - count, count)) {
        return false;
    }
    *digits = 1;
    for (size_t i = 0; i < 2 * count; i++) {
        const double value = origin + ends[i];
        while (*digits <= MOST_DIGITS && value != 0 &&
               fabs(remainder(value / worth(value, *digits), 1)) > 1e-6) {
            ++*digits;
        }
    }
    return true;
}

/* Stamps of a few digits are finest near 0. One line from there must pass within the rounding of
 * each of them. */
static bool fits_few_digits(cell_store *times, double origin, double span, double *step) {
    int digits = 0;
    if (!count_digits_used(times, origin, &digits)) {
        return false;
    }
    const double mean = span / (double)(times->rows - 1);
    const double coarsest = worth(fmax(fabs(origin), fabs(origin + span)), digits);
    if (digits > MOST_DIGITS || coarsest < mean / 4 ||
        (coarsest < 1.5 * mean && fabs(remainder(mean / coarsest, 1)) < 0.01)) {
        return true;
    }
    double anchor = 0;
    double anchor_row = 0;
    row_walk walk = walk_of(times, WALK_DOWN);
    for (const double *at; (at = walk_next(&walk)) != NULL && origin + anchor < 0;) {
        anchor = *at;
        anchor_row = (double)(walk.taken - 1);
    }
    const double slack = worth(origin + anchor, digits) / 2 + mean * 1e-6;
    double low = 0;
    double high = slack < mean / 8 && !walk.failed ? INFINITY : -1;
    row_walk check = walk_of(times, WALK_DOWN);
    for (const double *at; low <= high && (at = walk_next(&check)) != NULL;) {
        const double rows = fabs((double)(check.taken - 1) - anchor_row);
        const double error = slack + worth(origin + *at, digits) / 2;
        low = rows > 0 ? fmax(low, (fabs(*at - anchor) - error) / rows) : low;
        high = rows > 0 ? fmin(high, (fabs(*at - anchor) + error) / rows) : high;
    }
    *step = low <= high ? (low + high) / 2 : 0;
    return !walk.failed && !check.failed;
}

bool rounding_find_step(const table *in, cell_store *times, double *step) {
    const column *time = &in->columns[in->time];
    const trend *of = &time->trend;
    *step = 0;
    return leaps_evenly(time, times, step) &&
           (*step > 0 || time->kind == HOLDS_STAMPS || times->rows < JUDGED_ROWS ||
            fits_few_digits(times, fmin(of->first, of->last), fabs(of->last - of->first), step));
}
