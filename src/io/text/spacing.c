#include "io/text/spacing.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"

enum { SAMPLED_STEPS = 4096, JITTER_BLOCK = 32, LONGEST_BURST = 256, FEWEST_BURSTS = 8 };

/* What a sample of the steps shows. */
typedef struct {
    double typical;  /* the median of those that go forward */
    double tick;     /* of a clock that moves only now and then; else 0 */
    bool repeats;    /* between its ticks it stands quite still */
    bool is_regular; /* none is much shorter than the typical one, and few are longer */
} step_profile;

/* The rows as a run of even samples, with room left wherever a step is too long for that. */
typedef struct {
    double usual; /* the longest step that is expected */
    double step;  /* the mean of those that are expected */
    double steps; /* from the first row to the last */
} slotting;

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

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

static size_t count_up_to(const double *sorted, size_t count, double limit) {
    size_t below = 0;
    while (below < count && sorted[below] <= limit) {
        below++;
    }
    return below;
}

static step_profile profile_of(const double *steps, size_t count, size_t rows, double mean) {
    const size_t still = size_min(count_up_to(steps, count, 0), count - 1);
    const size_t tiny = size_min(count_up_to(steps, count, mean / 5), count - 1);
    step_profile profile = {.typical = steps[still + (count - still - 1) / 2]};
    profile.typical = profile.typical > 0 ? profile.typical : mean;
    profile.repeats = 4 * (still - count_up_to(steps, still, -mean / 1e6)) >= count;
    const size_t bursts = (count - tiny) * rows / count;
    if (profile.repeats) {
        profile.tick = profile.typical;
    } else if (2 * tiny >= count && bursts >= FEWEST_BURSTS && bursts * LONGEST_BURST >= rows) {
        profile.tick = steps[tiny + (count - tiny) / 2];
    }
    const size_t longer = count - count_up_to(steps, count, 1.5 * profile.typical);
    profile.is_regular = steps[0] > 0.75 * profile.typical && (8 * longer < count || longer < 4);
    return profile;
}

/* One step from each stretch, at a place that varies so that no pattern hides. */
static bool profile_steps(const cell_store *times, double mean, report *problems,
                          step_profile *profile) {
    const size_t stretch = size_ceil_div(times->rows - 1, SAMPLED_STEPS);
    const size_t count = (times->rows - 1) / stretch;
    double *steps = malloc(count * sizeof *steps);
    bool is_read = steps != NULL || report_no_memory(problems);
    for (size_t i = 0; is_read && i < count; i++) {
        double pair[2] = {0};
        is_read = cells_read(times, pair, i * stretch + (i * 2654435761U >> 8) % stretch, 2);
        steps[i] = pair[1] - pair[0];
    }
    if (is_read) {
        qsort(steps, count, sizeof *steps, by_value);
        *profile = profile_of(steps, count, times->rows, mean);
    }
    free(steps);
    return is_read;
}

static double slots_of(const slotting *plan, double step) {
    return step <= 1.5 * plan->usual ? 1 : 1 + fmax(round((step - plan->usual) / plan->step), 1);
}

/* Also finds the worst step, the rows that are late, and the span that a clock's ticks cover. */
static bool survey(cell_store *times, const step_profile *profile, spacing *found, slotting *plan) {
    const double mean = found->span / found->steps;
    const double limit = 1.5 * (profile->tick > 0 ? profile->tick : profile->typical);
    double last = 0;
    double usual_sum = 0;
    size_t usual_count = 0;
    found->worst_step = mean;
    row_walk walk = walk_of(times, WALK_DOWN);
    (void)walk_next(&walk);
    for (const double *time; (time = walk_next(&walk)) != NULL; last = *time) {
        const double step = *time - last;
        usual_sum += step <= limit ? step : profile->tick;
        usual_count += step <= limit || profile->tick > 0;
        if (fabs(step - mean) > fabs(found->worst_step - mean)) {
            found->worst_step = step;
            found->worst_row = walk.taken - 1;
        }
        if (*time <= found->grid_span && found->late_rows++ == 0) {
            found->first_late_row = walk.taken - 1;
        }
        found->grid_span = fmax(found->grid_span, *time);
    }
    plan->step = usual_sum > 0 ? usual_sum / (double)usual_count : profile->typical;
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
            qsort(block, size, sizeof block[0], by_value);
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

static bool judge(table *in, const step_profile *profile, const slotting *plan, spacing *found) {
    cell_store *times = &found->places;
    const double mean = found->span / found->steps;
    const bool is_close = fabs(found->worst_step - mean) <= 0.1 * mean;
    /* Stamps may stray by two steps or ticks. A clock that is steady otherwise may drift as well.
     */
    const double drift = is_close || profile->repeats ? 4 * plan->step + found->span / 400 : 0;
    const double allowed = 2 * plan->usual + drift;
    double raw = 0;
    double slotted = 0;
    if (!measure_wander(times, found->span, NULL, &raw) ||
        !measure_wander(times, found->span, plan, &slotted)) {
        return false;
    }
    bool is_even = plan->steps == found->steps && raw <= allowed;
    if (profile->tick > 0) {
        is_even = is_even || raw <= (profile->repeats ? 1.5 : 3) * profile->tick;
    } else if (!is_even && !profile->is_regular && times->rows >= JITTER_BLOCK &&
               raw < JITTER_BLOCK * mean &&
               !is_only_jitter(times, mean, in->from->limits, &is_even)) {
        return false;
    }
    found->kind = is_even                                            ? SPACING_EVEN
                  : plan->steps > found->steps && slotted <= allowed ? SPACING_GAPPED
                                                                     : SPACING_VARIED;
    return !(is_even && profile->repeats) || span_between_ticks(times, found);
}

static bool turn_into_places(const step_profile *profile, const slotting *plan, spacing *found) {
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
                           : fmax(place, *time / found->grid_span * found->grid_steps);
        last = *time;
        *time = place;
    }
    return !walk.failed;
}

bool spacing_measure(table *in, spacing *found) {
    const trend *of = &in->columns[in->time].trend;
    *found = (spacing){.steps = (double)(of->count - 1), .span = fabs(of->last - of->first)};
    const double mean = found->span / found->steps;
    if (of->greatest_step - of->least_step <= mean / 200) {
        return true;
    }
    step_profile profile = {0};
    slotting plan = {0};
    return copy_times(in, &found->places) &&
           profile_steps(&found->places, mean, in->from->limits->report, &profile) &&
           survey(&found->places, &profile, found, &plan) && count_slots(&found->places, &plan) &&
           judge(in, &profile, &plan, found) &&
           (found->kind == SPACING_EVEN || turn_into_places(&profile, &plan, found));
}
