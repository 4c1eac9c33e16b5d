/* Every loop here counts in integers up to a fixed bound, so no range can make one endless. */
#include "picture/ticks.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "base/time_unit.h"
#include "picture/tick_labels.h"

enum { MOST_LABELS = 128, STEPS_TRIED = 24, MOST_MINOR_DECADES = 12, ENOUGH_LABELS = 5 };

/* Lets a tick stand at an end of the axis in spite of rounding. */
static const double SLACK = 1e-9;

static double least(const axis *along) {
    return fmin(along->from, along->to);
}

static double greatest(const axis *along) {
    return fmax(along->from, along->to);
}

static bool collide(const tick *a, const tick *b, tick_room room) {
    const double characters = (double)(text_length(a->label) + text_length(b->label)) / 2 + 2;
    const double needed = fmax(room.spacing, characters * room.character);
    return fabs(a->place - b->place) * room.length < needed;
}

bool ticks_add(tick_set *ticks, const tick *candidate, tick_room room) {
    for (size_t i = 0; i < ticks->count; i++) {
        if (collide(&ticks->at[i], candidate, room)) {
            return false;
        }
    }
    if (ticks->count == MAX_TICKS) {
        return false;
    }
    ticks->at[ticks->count++] = *candidate;
    return true;
}

/* The least of 1, 2 and 5 times a power of ten, or of a clock's or a protractor's steps, that is
 * above `step`. */
static double next_step(const axis *along, double step) {
    static const double clock[] = {1,   2,   5,    10,   15,   30,    60,    120,   300,
                                   600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400};
    static const double angles[] = {10, 15, 30, 45, 90, 180, 360};
    static const double decimal[] = {2, 5, 10, 20};
    const double above = step * (1 + SLACK);
    for (size_t i = 0; i < sizeof clock / sizeof *clock; i++) {
        if (clock[i] > above && labels_use_clock(along, step)) {
            return clock[i];
        }
    }
    const bool turns = along->unit == UNIT_DEGREES && step >= 5;
    for (size_t i = 0; turns && i < sizeof angles / sizeof *angles; i++) {
        if (angles[i] > above) {
            return angles[i];
        }
    }
    const double unit = labels_use_clock(along, step) ? 86400 : turns ? 360 : 1;
    const double decade = unit * pow(10, floor(log10(step / unit)));
    size_t i = 0;
    while (i + 1 < sizeof decimal / sizeof *decimal && decade * decimal[i] <= above) {
        i++;
    }
    return decade * decimal[i];
}

/* False if some multiple of `step` had no room. */
static bool try_step(const axis *along, double step, tick_room room, tick_set *ticks) {
    const double first = ceil(least(along) / step - SLACK);
    const double last = floor(greatest(along) / step + SLACK);
    bool all = true;
    ticks->count = 0;
    label_even_caption(along, step, ticks->caption);
    for (int i = 0; i <= MOST_LABELS && first + i <= last; i++) {
        const double value = (first + i) * step;
        tick candidate = {.place = axis_place(along, value)};
        label_even(along, step, value, candidate.label);
        all = ticks_add(ticks, &candidate, room) && all;
    }
    return all;
}

static void choose_even(const axis *along, tick_room room, tick_set *ticks) {
    const double distinct = fmax(1e-14 * fmax(-least(along), greatest(along)), 1e-305);
    double step = fmax(greatest(along) / MOST_LABELS - least(along) / MOST_LABELS, distinct);
    if (along->unit == UNIT_INDEX) {
        step = fmax(step, 0.9);
    }
    for (int tried = 0; tried < STEPS_TRIED; tried++) {
        const double finer = step;
        step = next_step(along, step);
        if (!isfinite(step)) {
            return;
        }
        const bool fits = try_step(along, step, room, ticks);
        if (ticks->count == 0 && tried > 0) {
            (void)try_step(along, finer, room, ticks); /* those that fit are better than none */
            return;
        }
        if (fits) {
            return;
        }
    }
}

/* The decades that a log or mel axis has ticks in. */
typedef struct {
    int first, last;
} decade_range;

static bool is_on_axis(const axis *along, double value) {
    return value >= least(along) * (1 - SLACK) && value / (1 + SLACK) <= greatest(along);
}

static void add_spread(const axis *along, double value, tick_room room, tick_set *ticks) {
    if (is_on_axis(along, value)) {
        tick candidate = {.place = axis_place(along, value)};
        label_spread(along, value, candidate.label);
        (void)ticks_add(ticks, &candidate, room);
    }
}

static void add_multiples(const axis *along, double multiple, decade_range decades, tick_room room,
                          tick_set *ticks) {
    for (int decade = decades.last; decade >= decades.first; decade--) {
        add_spread(along, multiple * pow(10, decade), room, ticks);
    }
}

static void add_minor(const axis *along, decade_range decades, tick_set *ticks) {
    for (int decade = decades.first; decade <= decades.last; decade++) {
        for (int multiple = 1; multiple < 10 && ticks->count < MAX_TICKS; multiple++) {
            const double value = multiple * pow(10, decade);
            if (is_on_axis(along, value)) {
                ticks->at[ticks->count++] = (tick){.place = axis_place(along, value)};
            }
        }
    }
}

/* The roundest values get their room first. */
static void choose_spread(const axis *along, tick_room room, tick_set *ticks) {
    static const double multiples[] = {1, 2, 5, 3, 7, 4, 1.5, 6, 8};
    enum { USUAL_MULTIPLES = 3, MOST_DIVIDED_DECADES = 6 };
    const double lowest = along->scale == AXIS_LOG ? least(along) : greatest(along) / 100;
    const decade_range decades = {(int)floor(log10(lowest)), (int)floor(log10(greatest(along)))};
    const int count = decades.last - decades.first + 1;
    const size_t usual = count > MOST_DIVIDED_DECADES ? 1 : USUAL_MULTIPLES;
    label_spread_caption(along, ticks->caption);
    add_spread(along, 0, room, ticks);
    for (size_t i = 0; i < sizeof multiples / sizeof *multiples; i++) {
        if (i < usual || (usual > 1 && ticks->count < ENOUGH_LABELS)) {
            add_multiples(along, multiples[i], decades, room, ticks);
        }
    }
    if (along->scale == AXIS_LOG && count <= MOST_MINOR_DECADES &&
        room.length >= room.spacing * count * 1.5) {
        add_minor(along, decades, ticks);
    }
}

/* Beyond a clock's reach, times count in days, as Julian dates do. Or in years, if they look like
 * those of a calendar or span a great many days. */
static void choose_long_times(const axis *along, tick_room room, tick_set *ticks) {
    enum { FIRST_YEAR = 1500, LAST_YEAR = 2500, MANY_YEARS = 50 };
    const double year = time_unit_seconds(TIME_YEAR);
    const bool in_years = greatest(along) - least(along) > MANY_YEARS * year ||
                          (least(along) > FIRST_YEAR * year && greatest(along) < LAST_YEAR * year);
    const double unit = in_years ? year : time_unit_seconds(TIME_DAY);
    char name[CAPTION_BYTES];
    (void)snprintf(name, sizeof name, "%.120s (%s)", along->name != NULL ? along->name : "",
                   in_years ? "year" : "day");
    choose_even(&(axis){.name = name, .from = along->from / unit, .to = along->to / unit}, room,
                ticks);
}

void ticks_choose(const axis *along, tick_room room, tick_set *ticks) {
    enum { LONG_SECONDS = 1000 * 3600, LEAST_LONG_SPAN = 600 };
    ticks->count = 0;
    if (isnan(axis_place(along, along->to))) { /* it has no span, or no end */
        label_spread_caption(along, ticks->caption);
    } else if (along->unit == UNIT_DATES && along->scale == AXIS_LINEAR &&
               ticks_choose_dates(along, room, ticks)) {
        return;
    } else if (along->unit == UNIT_SECONDS && along->scale == AXIS_LINEAR &&
               greatest(along) >= LONG_SECONDS &&
               greatest(along) - least(along) > LEAST_LONG_SPAN) {
        choose_long_times(along, room, ticks);
    } else if (axis_is_nearly_linear(along)) {
        choose_even(along, room, ticks);
    } else {
        room.spacing *= 0.75; /* the gaps are uneven, and this is the least of them */
        choose_spread(along, room, ticks);
    }
}
