/* How the values of each column go, from one pass over the cells. */
#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "formats/text/rules/rules.h"

enum { STEPS_PER_SETBACK = 20 };

/* Of the mean step. Stamps that are rounded or jittery stay within it. */
static const double longest_even_step = 2.5;

static trend fresh_trend(size_t slot, bool is_thorough) {
    return (trend){.slot = slot,
                   .is_thorough = is_thorough,
                   .first_missing_row = SIZE_MAX,
                   .least = INFINITY,
                   .greatest = -INFINITY,
                   .least_step = INFINITY,
                   .greatest_step = -INFINITY};
}

static void see_value(trend *of, double value, size_t row) {
    if (!isfinite(value)) {
        of->first_missing_row = size_min(of->first_missing_row, row);
        return;
    }
    if (of->count++ == 0) {
        of->first = value;
    } else {
        const double step = value - of->last;
        of->rises += step > 0;
        of->falls += step < 0;
        of->steps_of_one += step == 1;
        of->least_step = step < of->least_step ? step : of->least_step;
        of->greatest_step = step > of->greatest_step ? step : of->greatest_step;
    }
    of->last = value;
    of->least = value < of->least ? value : of->least;
    of->greatest = value > of->greatest ? value : of->greatest;
    of->has_fraction = of->has_fraction || value != floor(value);
}

/* Most signals soon fall often, and then the pass ends early. */
static bool follow(table *in, trend **followed, size_t count) {
    row_walk walk = walk_of(&in->cells, WALK_DOWN);
    for (const double *row; count > 0 && (row = walk_next(&walk)) != NULL;) {
        for (size_t i = count; i-- > 0;) {
            trend *of = followed[i];
            see_value(of, row[of->slot], walk.taken - 1);
            if (!of->is_thorough && of->falls > 2 + of->count / STEPS_PER_SETBACK &&
                2 * of->steps_of_one < of->count) {
                followed[i] = followed[--count];
            }
        }
    }
    return !walk.failed;
}

bool trend_measure(table *in, size_t slot, trend *found) {
    *found = fresh_trend(slot, true);
    return follow(in, &found, 1);
}

static bool is_of_interest(const table *in, size_t index) {
    const column *own = &in->columns[index];
    const column_label *label = &own->label;
    return own->kind == HOLDS_STAMPS || (ptrdiff_t)index == in->chosen || label->says_time ||
           label->says_count || label->part != 0 ||
           (index == 0 && (label->is_axis || label->last_word_per_second != 0));
}

bool measure_trends(table *in) {
    trend **followed = calloc(in->typed, sizeof(trend *));
    if (followed == NULL) {
        return report_no_memory(in->from->limits->report);
    }
    size_t count = 0;
    for (size_t i = 0; i < in->typed && !in->asked.rows; i++) {
        column *own = &in->columns[i];
        own->trend = fresh_trend(i, is_of_interest(in, i));
        if (own->role == ROLE_SIGNAL || own->role == ROLE_TIME) {
            followed[count++] = &own->trend;
        }
    }
    const bool measured = follow(in, followed, count);
    free((void *)followed);
    return measured;
}

bool trend_is_steady(const trend *of) {
    return trend_moves(of) > 0 &&
           size_min(of->rises, of->falls) * STEPS_PER_SETBACK <= trend_moves(of);
}

bool trend_rises_evenly(const trend *of) {
    return of->falls == 0 && 2 * of->rises >= of->count && of->count > 2 &&
           of->first_missing_row == SIZE_MAX &&
           of->greatest_step * (double)(of->count - 1) <=
               longest_even_step * (of->last - of->first);
}

bool trend_counts_rows(const trend *of) {
    return !of->has_fraction && trend_is_steady(of) && 2 * of->steps_of_one >= of->count;
}
