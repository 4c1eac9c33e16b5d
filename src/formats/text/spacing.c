#include "formats/text/spacing.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "formats/text/rounding.h"
#include "formats/text/step_profile.h"
#include "formats/text/true_stamps.h"
#include "tensor/median.h"

enum { JITTER_BLOCK = 32, FEWEST_CHANGES = 8, SLOW_SECONDS = 60 };

/* A grid for held levels has so many samples in the shortest of them, if it stays small enough. */
enum { SAMPLES_PER_LEVEL = 32, FEWEST_PER_LEVEL = 2, ROOMY_GRID = 1 << 24 };

/* The rows as a run of even samples, with room left wherever a step is too long for that. */
typedef struct {
    double limit;  /* a longer step is a gap */
    double usual;  /* the step that a gap stands in for */
    double step;   /* the mean of those that are no gaps */
    double steps;  /* from the first row to the last */
    double wander; /* of the stamps about their slots */
} slotting;

/* From 0 at the first row, rising. */
static bool copy_times(table *in, cell_store *times) {
    const trend *of = &in->columns[in->time].trend;
    if (!cells_open(times, 1, 0, in->from->limits)) {
        return false;
    }
    row_walk walk = walk_of(&in->cells, in->is_falling ? WALK_UP : WALK_DOWN);
    for (const double *row; (row = walk_next(&walk)) != NULL;) {
        *cells_next_row(times) = row[of->slot] - (in->is_falling ? of->last : of->first);
        if (!cells_keep_row(times)) {
            return false;
        }
    }
    return !walk.failed && cells_flush(times);
}

static double slots_of(const slotting *plan, double step) {
    return step <= plan->limit ? 1 : 1 + fmax(round((step - plan->usual) / plan->step), 1);
}

/* Finds the worst step, and the rows that are late. */
static bool survey(cell_store *times, spacing *found) {
    const double mean = found->span / found->steps;
    double last = 0;
    found->worst_step = mean;
    row_walk walk = walk_of(times, WALK_DOWN);
    (void)walk_next(&walk);
    for (const double *time; (time = walk_next(&walk)) != NULL; last = *time) {
        if (fabs(*time - last - mean) > fabs(found->worst_step - mean)) {
            found->worst_step = *time - last;
            found->worst_row = walk.taken - 1;
        }
        if (*time > found->grid_span) {
            found->grid_span = *time;
        } else if (found->late_rows++ == 0) {
            found->first_late_row = walk.taken - 1;
        }
    }
    return !walk.failed;
}

static bool find_usual_step(cell_store *times, const step_profile *profile, slotting *plan) {
    double last = 0;
    double sum = 0;
    size_t count = 0;
    row_walk walk = walk_of(times, WALK_DOWN);
    (void)walk_next(&walk);
    for (const double *time; (time = walk_next(&walk)) != NULL; last = *time) {
        const bool is_gap = *time - last > plan->limit;
        sum += is_gap ? profile->tick : *time - last;
        count += !is_gap || profile->tick > 0;
    }
    plan->step = sum > 0 ? sum / (double)count : profile->typical;
    plan->usual = profile->tick > 0 ? profile->tick : plan->step;
    return !walk.failed;
}

static bool count_slots(cell_store *times, slotting *plan) {
    row_walk walk = walk_of(times, WALK_DOWN);
    (void)walk_next(&walk);
    double last = 0;
    for (const double *time; (time = walk_next(&walk)) != NULL; last = *time) {
        plan->steps += slots_of(plan, *time - last);
    }
    return !walk.failed;
}

/* The range of the values about the line from the first to the last, which is `span` higher. They
 * stand in the slots of `plan`, or side by side without one. */
static bool measure_wander(cell_store *values, double span, const slotting *plan, double *wander) {
    const double slope = span / (plan != NULL ? plan->steps : (double)(values->rows - 1));
    double least = INFINITY;
    double greatest = -INFINITY;
    double slot = -1;
    double last = 0;
    row_walk walk = walk_of(values, WALK_DOWN);
    for (const double *value; (value = walk_next(&walk)) != NULL; last = *value) {
        slot += plan != NULL ? slots_of(plan, *value - last) : 1;
        const double off = *value - slot * slope;
        least = off < least ? off : least;
        greatest = off > greatest ? off : greatest;
    }
    *wander = greatest - least;
    return !walk.failed;
}

/* Jitter passes, and a lost row shifts all later stamps. So the median lateness of each block of
 * rows stays level under jitter alone. */
static bool is_only_jitter(cell_store *times, double mean, const resources *limits,
                           bool *is_level) {
    const size_t size = size_min(JITTER_BLOCK, times->rows / 4);
    double block[JITTER_BLOCK];
    double ends[2] = {0};
    cell_store medians = {0};
    bool well = cells_open(&medians, 1, 0, limits);
    row_walk walk = walk_of(times, WALK_DOWN);
    size_t held = 0;
    for (const double *time; well && (time = walk_next(&walk)) != NULL;) {
        block[held++] = *time - (double)(walk.taken - 1) * mean;
        if (held == size) {
            sort_doubles(block, size);
            ends[1] = *cells_next_row(&medians) = (block[size / 2] + block[(size - 1) / 2]) / 2;
            ends[0] = medians.rows == 0 ? ends[1] : ends[0];
            well = cells_keep_row(&medians);
            held = 0;
        }
    }
    double wander = 0;
    well = well && !walk.failed && cells_flush(&medians) &&
           measure_wander(&medians, ends[1] - ends[0], NULL, &wander);
    *is_level = wander < 0.75 * mean;
    cells_close(&medians);
    return well;
}

/* A clock that ticks slowly is right only as it ticks: the first and last row may be a tick off. */
static bool span_between_ticks(cell_store *times, spacing *found) {
    double rows[2] = {0};
    double ticks[2] = {0};
    row_walk walk = walk_of(times, WALK_DOWN);
    for (const double *time; (time = walk_next(&walk)) != NULL;) {
        if (*time > ticks[1]) {
            rows[1] = (double)(walk.taken - 1);
            ticks[1] = *time;
        }
        if (ticks[0] == 0) {
            rows[0] = rows[1];
            ticks[0] = ticks[1];
        }
    }
    const double steps = rows[1] - rows[0];
    const double span = ticks[1] - ticks[0];
    if (steps > 0 && fabs(found->steps * span / found->span - steps) > 2) {
        found->steps = steps;
        found->span = span;
    }
    return !walk.failed;
}

/* A step of more than `limit` typical ones, or ticks, is a gap. */
static bool plan_slots(spacing *found, const step_profile *profile, double limit, slotting *plan) {
    cell_store *times = &found->places;
    *plan = (slotting){.limit = limit * (profile->tick > 0 ? profile->tick : profile->typical)};
    return find_usual_step(times, profile, plan) && count_slots(times, plan) &&
           measure_wander(times, found->span, plan, &plan->wander);
}

/* Stamps may stray from their slots by two steps or ticks. A steady clock may drift as well. */
static bool holds(const spacing *found, const step_profile *profile, const slotting *plan) {
    const double mean = found->span / found->steps;
    const bool is_steady = fabs(found->worst_step - mean) <= mean / 10 || profile->repeats;
    return plan->wander <= 2 * plan->usual + (is_steady ? 4 * plan->step + found->span / 400 : 0);
}

/* Jittery stamps that keep much closer to slots with gaps than to even ones have lost rows. Stamps
 * that are exactly in their slots may be rounded, which proves nothing. */
static bool shows_lost_rows(const spacing *found, const slotting *plan) {
    const double mean = found->span / found->steps;
    return plan->wander > 0.02 * plan->step && plan->wander < 0.8 * plan->step &&
           found->wander > fmax(plan->wander + 0.4 * mean, mean);
}

static bool judge(const resources *limits, const step_profile *profile, slotting *plan,
                  spacing *found) {
    cell_store *times = &found->places;
    const double mean = found->span / found->steps;
    if (!measure_wander(times, found->span, NULL, &found->wander) ||
        !plan_slots(found, profile, 1.5, plan)) {
        return false;
    }
    bool is_even =
        (plan->steps == found->steps && holds(found, profile, plan)) ||
        (profile->tick > 0 && found->wander <= (profile->repeats ? 1.5 : 3) * profile->tick);
    if (!is_even && profile->is_noisy && times->rows >= JITTER_BLOCK &&
        !shows_lost_rows(found, plan)) {
        slotting lenient;
        if ((found->wander < JITTER_BLOCK * mean &&
             !is_only_jitter(times, mean, limits, &is_even)) ||
            !plan_slots(found, profile, 2.5, &lenient)) {
            return false;
        }
        *plan = lenient.steps > found->steps && holds(found, profile, &lenient) ? lenient : *plan;
    }
    found->kind = is_even                                                     ? SPACING_EVEN
                  : plan->steps > found->steps && holds(found, profile, plan) ? SPACING_GAPPED
                                                                              : SPACING_VARIED;
    return !(is_even && profile->repeats) || span_between_ticks(times, found);
}

/* For a fit, a late row keeps its own time. */
static bool turn_into_places(const step_profile *profile, const slotting *plan, bool may_fit,
                             spacing *found) {
    const bool is_slotted = found->kind == SPACING_GAPPED;
    found->grid_span = is_slotted ? found->span : found->grid_span;
    found->grid_steps =
        is_slotted ? plan->steps : fmax(round(found->grid_span / profile->typical), 1);
    found->late_rows = is_slotted ? 0 : found->late_rows;
    double last = 0;
    double place = is_slotted ? -1 : 0;
    row_walk walk = walk_of(&found->places, WALK_AND_REWRITE);
    for (double *time; (time = walk_next(&walk)) != NULL;) {
        place = is_slotted ? place + slots_of(plan, *time - last)
                           : fmax(may_fit ? -INFINITY : place,
                                  *time / found->grid_span * found->grid_steps);
        last = *time;
        *time = place;
    }
    return !walk.failed;
}

/* Each signal has two levels, and each row but the last changes one. Evenly spaced rows could as
 * well be samples, unless the levels are those of logic. */
static bool lists_changes(table *in, bool is_even, bool *does) {
    double *last = calloc(in->typed, sizeof *last);
    *does = in->cells.rows >= FEWEST_CHANGES && in->imaginary.store == NULL &&
            in->columns[in->time].trend.least_step > 0;
    row_walk walk = walk_of(&in->cells, WALK_DOWN);
    for (const double *row; *does && last != NULL && (row = walk_next(&walk)) != NULL;) {
        bool changes = walk.taken <= 2 || walk.taken == in->cells.rows;
        for (size_t i = 0; i < in->typed; i++) {
            const value_range *range = &in->ranges[i];
            if (in->columns[i].role == ROLE_SIGNAL) {
                *does = *does && (is_even ? row[i] == 0 || row[i] == 1
                                          : row[i] == range->least || row[i] == range->greatest);
                changes = changes || row[i] != last[i];
                last[i] = row[i];
            }
        }
        *does = *does && changes;
    }
    const bool well = last != NULL ? !walk.failed : report_no_memory(in->from->limits->report);
    free(last);
    return well;
}

/* --rate chooses the grid. */
static bool place_changes(table *in, spacing *found) {
    const column *time = &in->columns[in->time];
    const double shortest = time->trend.least_step;
    const double rate = in->from->request->select.rate;
    const double samples =
        fmin(SAMPLES_PER_LEVEL, fmax(floor(ROOMY_GRID * shortest / found->span), FEWEST_PER_LEVEL));
    const double step =
        rate > 0 && !time->lacks_unit ? time->per_second / rate : shortest / samples;
    found->kind = SPACING_HELD;
    found->grid_steps = fmax(round(found->span / step), 1);
    found->grid_span = found->grid_steps * step;
    row_walk walk = walk_of(&found->places, WALK_AND_REWRITE);
    for (double *at; (at = walk_next(&walk)) != NULL;) {
        *at = round(*at / step);
    }
    return !walk.failed;
}

/* A fit takes the stamps at their word where the samples were not taken on a clock's beat. That is
 * so of rows that lie minutes apart, and wherever the values follow the jitter. */
static bool trust_stamps(table *in, const step_profile *profile, const slotting *plan,
                         spacing *found) {
    const bool is_slow = plan->step > SLOW_SECONDS * in->columns[in->time].per_second;
    bool are_true = false;
    if (profile->tick > 0) {
        if (is_slow && !stamps_miss_ticks(&found->places, profile->tick, &are_true)) {
            return false;
        }
        found->may_repeat = are_true && in->columns[in->time].trend.least_step >= 0;
    } else if (found->kind != SPACING_VARIED && plan->wander > plan->step / 50) {
        are_true = in->asked.must_fit || (is_slow && found->kind == SPACING_GAPPED);
        if (!are_true && !values_follow_stamps(in, plan->step, &are_true)) {
            return false;
        }
    }
    found->kind = are_true ? SPACING_VARIED : found->kind;
    return true;
}

bool spacing_measure(table *in, spacing *found) {
    const trend *of = &in->columns[in->time].trend;
    *found = (spacing){.steps = (double)(of->count - 1), .span = fabs(of->last - of->first)};
    const double mean = found->span / found->steps;
    const bool is_even = of->greatest_step - of->least_step <= mean / EVEN_PARTS;
    bool is_held = false;
    if (in->asked.gaps == GAPS_FILL && !lists_changes(in, is_even, &is_held)) {
        return false;
    }
    if (is_held) {
        return copy_times(in, &found->places) && place_changes(in, found);
    }
    if (is_even) {
        return true;
    }
    double step = 0;
    if (!copy_times(in, &found->places) || !rounding_find_step(in, &found->places, &step)) {
        return false;
    }
    if (step > 0) {
        found->span = step * found->steps;
        found->wander = of->greatest_step - of->least_step;
        return true;
    }
    step_profile profile = {0};
    slotting plan = {0};
    if (!profile_steps(&found->places, mean, in->from->limits->report, &profile) ||
        !survey(&found->places, found) || !judge(in->from->limits, &profile, &plan, found)) {
        return false;
    }
    if (in->asked.may_fit && !trust_stamps(in, &profile, &plan, found)) {
        return false;
    }
    return found->kind == SPACING_EVEN ||
           turn_into_places(&profile, &plan, in->asked.may_fit, found);
}
