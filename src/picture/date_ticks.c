/* Ticks on the calendar and the clock, from thousands of years down to nanoseconds. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "picture/ticks.h"

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, WEEK = 7 * DAY, FIRST_MONDAY = 4 * DAY };
enum { MOST_LABELS = 64, FINEST_DECIMALS = 9, DATE_BYTES = 24 };

/* Of an average month, and the reach of the calendar on either side of 1970. */
static const double MONTH = 365.2425 * DAY / 12, FARTHEST = 1e12;

/* Months differ in length, so a step is a number of them or else of seconds. */
typedef struct {
    double seconds;
    int months;
} date_step;

/* The axis with its 0 at a midnight near its start, so that fractions of a second stay exact. */
typedef struct {
    axis along;
    double least, greatest;
} timeline;

static struct tm date_at(const timeline *line, double value) {
    const time_t seconds = (time_t)(line->along.epoch + floor(value));
    struct tm date = {0};
    (void)gmtime_r(&seconds, &date); /* it is within FARTHEST */
    return date;
}

static void write_date(const struct tm *date, int months, char text[DATE_BYTES]) {
    (void)strftime(text, DATE_BYTES, months >= 12 ? "%Y" : months > 0 ? "%Y-%m" : "%Y-%m-%d", date);
}

/* Among times of day, a midnight shows its date. */
static void write_label(const timeline *line, date_step step, double value, char *label) {
    const double whole = floor(value + fmin(step.seconds, 1) / 2);
    const struct tm date = date_at(line, whole);
    const int decimals = (int)ceil(-log10(step.seconds) - 1e-6);
    if (step.seconds >= MINUTE && fmod(whole, DAY) == 0) {
        write_date(&date, step.months, label);
    } else if (step.seconds >= MINUTE) {
        (void)strftime(label, TICK_LABEL_BYTES, "%H:%M", &date);
    } else {
        const size_t used = strftime(label, TICK_LABEL_BYTES, "%H:%M:%S", &date);
        if (decimals > 0) {
            (void)snprintf(label + used, TICK_LABEL_BYTES - used, ".%0*.0f", decimals,
                           fabs(value - whole) * pow(10, decimals));
        }
    }
}

/* The ticks count from the last one before the axis. Weeks start on Mondays. */
static double tick_value(const timeline *line, date_step step, int number) {
    if (step.months == 0) {
        const double origin = step.seconds < DAY ? 0 : FIRST_MONDAY - line->along.epoch;
        return origin + (floor((line->least - origin) / step.seconds) + number) * step.seconds;
    }
    const struct tm start = date_at(line, line->least);
    const int month = 12 * (start.tm_year + 1900) + start.tm_mon;
    struct tm date = {.tm_year = -1900,
                      .tm_mon = ((int)floor((double)month / step.months) + number) * step.months,
                      .tm_mday = 1};
    return (double)timegm(&date) - line->along.epoch;
}

/* False if some tick had no room. */
static bool try_step(const timeline *line, date_step step, tick_room room, tick_set *ticks) {
    const double slack = 1e-6 * (line->greatest - line->least);
    bool all = true;
    ticks->count = 0;
    for (int number = 0; number <= MOST_LABELS + 2; number++) {
        const double value = tick_value(line, step, number);
        if (value >= line->least - slack && value <= line->greatest + slack) {
            tick candidate = {.place = axis_place(&line->along, value)};
            write_label(line, step, value, candidate.label);
            all = ticks_add(ticks, &candidate, room) && all;
        }
    }
    return all;
}

/* From the finest on. Past the last, it has no seconds. */
static date_step step_at(size_t index) {
    static const double fractions[] = {1, 2, 5};
    static const int seconds[] = {
        1,          2,           5,           10,          15,   30,       MINUTE,   2 * MINUTE,
        5 * MINUTE, 10 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR,
        12 * HOUR,  DAY,         2 * DAY,     4 * DAY,     WEEK, 2 * WEEK};
    static const int months[] = {1,   2,    3,    6,    12,    24,    60,    120,   240,
                                 600, 1200, 2400, 6000, 12000, 24000, 60000, 120000};
    enum { FRACTIONS = 3 * FINEST_DECIMALS, SECONDS = sizeof seconds / sizeof *seconds };
    if (index < FRACTIONS) {
        const int decade = (int)(index / 3) - FINEST_DECIMALS;
        return (date_step){fractions[index % 3] * pow(10, decade), 0};
    }
    if (index < FRACTIONS + SECONDS) {
        return (date_step){seconds[index - FRACTIONS], 0};
    }
    index -= FRACTIONS + SECONDS;
    const int count = index < sizeof months / sizeof *months ? months[index] : 0;
    return (date_step){count * MONTH, count};
}

/* Times of day need their date, which the ticks may not show. */
static void write_caption(const timeline *line, date_step step, tick_set *ticks) {
    const char *name = line->along.name != NULL ? line->along.name : "";
    char ends[2][DATE_BYTES];
    for (size_t i = 0; i < 2; i++) {
        const double place = ticks->at[i == 0 ? 0 : ticks->count - 1].place;
        const struct tm date = date_at(line, axis_value(&line->along, place) + step.seconds / 2);
        write_date(&date, 0, ends[i]);
    }
    if (step.seconds >= DAY) {
        (void)snprintf(ticks->caption, CAPTION_BYTES, "%s", name);
    } else if (strcmp(ends[0], ends[1]) == 0) {
        (void)snprintf(ticks->caption, CAPTION_BYTES, "%s (%s)", name, ends[0]);
    } else {
        (void)snprintf(ticks->caption, CAPTION_BYTES, "%s (%s to %s)", name, ends[0], ends[1]);
    }
}

bool ticks_choose_dates(const axis *along, tick_room room, tick_set *ticks) {
    const double least = fmin(along->from, along->to);
    const double span = fabs(along->to - along->from);
    if (!(fabs(along->epoch + least) + span < FARTHEST) || span < pow(10, 1 - FINEST_DECIMALS)) {
        return false;
    }
    timeline line = {.along = *along};
    line.along.epoch = DAY * floor((along->epoch + least) / DAY);
    const double shift = along->epoch - line.along.epoch;
    line.along.from += shift;
    line.along.to += shift;
    line.least = least + shift;
    line.greatest = line.least + span;

    /* The finest step whose labels all have room; or, in a small panel, the last that has any. */
    date_step chosen = {0};
    for (size_t i = 0; step_at(i).seconds != 0; i++) {
        if (step_at(i).seconds * MOST_LABELS < span) {
            continue;
        }
        const bool fits = try_step(&line, step_at(i), room, ticks);
        chosen = ticks->count > 0 ? step_at(i) : chosen;
        if (fits) {
            break;
        }
    }
    if (chosen.seconds == 0) {
        return false;
    }
    (void)try_step(&line, chosen, room, ticks);
    write_caption(&line, chosen, ticks);
    return true;
}
