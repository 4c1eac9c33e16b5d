/* Dates and clocks, each made into one column of seconds. */
#include <math.h>
#include <time.h>

#include "formats/text/rules/rules.h"
#include "formats/text/words.h"

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, PARTS = PART_OF_CLOCK + 1, MONTH_SLACK_DAYS = 3 };

static const double shortest_month = 27.5 * DAY;

static bool is_clock(const column *own) {
    return own->kind == HOLDS_STAMPS && own->stamps->form != STAMPS_LONG && !own->has_dates &&
           own->joined_to == NO_COLUMN;
}

static bool is_bare_date(const column *own) {
    return own->kind == HOLDS_STAMPS && own->has_dates && !stamps_have_clock(own->stamps) &&
           !own->is_joined;
}

/* 12:30, which is minutes and seconds unless something says otherwise. */
static bool may_be_hours(const column *clock) {
    return clock->stamps->form == STAMPS_CLOCK && !clock->stamps->has_hours &&
           !clock->stamps->has_fraction;
}

static size_t slot_of_reading(const column *own, size_t index, size_t reading) {
    return reading == 0 ? index : own->spare_slot + reading - 1;
}

static void add_to_readings(const column *date, size_t index, double *row, double seconds) {
    for (size_t i = 0; i < date->stamps->readings; i++) {
        row[slot_of_reading(date, index, i)] += seconds;
    }
}

static void join(table *in, ptrdiff_t part, ptrdiff_t whole) {
    in->columns[part].role = ROLE_TIME;
    in->columns[part].joined_to = part == whole ? NO_COLUMN : whole;
    in->columns[whole].is_joined = true;
    in->chosen = in->chosen == part ? whole : in->chosen;
}

static ptrdiff_t first_column(const table *in, bool (*is_wanted)(const column *own)) {
    for (size_t i = 0; i < in->typed; i++) {
        if (is_wanted(&in->columns[i])) {
            return (ptrdiff_t)i;
        }
    }
    return NO_COLUMN;
}

/* The first column that is named for the part and stays within its range. */
static ptrdiff_t find_part(const table *in, calendar_part part) {
    static const double ranges[PARTS][2] = {
        [PART_OF_YEAR] = {0, 9999}, [PART_OF_MONTH] = {1, 12},  [PART_OF_DAY] = {1, 31},
        [PART_OF_HOUR] = {0, 24},   [PART_OF_MINUTE] = {0, 60}, [PART_OF_ORDINAL_DAY] = {0, 367},
        [PART_OF_SECOND] = {0, 61}, [PART_OF_QUARTER] = {1, 4}};
    for (size_t i = 0; i < in->typed; i++) {
        const column *own = &in->columns[i];
        if (own->label.part == (int)part && own->role == ROLE_SIGNAL &&
            own->trend.count == in->cells.rows && own->trend.least >= ranges[part][0] &&
            own->trend.greatest <= ranges[part][1] &&
            !(own->trend.has_fraction && part <= PART_OF_MONTH)) {
            return (ptrdiff_t)i;
        }
    }
    return NO_COLUMN;
}

/* Digits such as 930 or 93000 show themselves by leaping at the full hour, and by starting again
 * at midnight unless their name says what they are. */
static bool is_time_of_day(const column *own) {
    const trend *of = &own->trend;
    if (is_clock(own)) {
        return !own->label.says_elapsed &&
               of->greatest <= (may_be_hours(own) ? 24 * MINUTE : DAY) &&
               (may_be_hours(own) || stamps_have_hours(own->stamps));
    }
    return own->label.part == PART_OF_CLOCK && own->role == ROLE_SIGNAL && own->per_second == 0 &&
           !of->has_fraction && of->least >= 0 && of->greatest >= 100 && of->greatest <= 240000 &&
           (!own->label.says_time ||
            (of->falls > 0 && of->greatest_step > 40 && of->greatest_step < -of->least_step &&
             of->greatest >= (of->greatest > 2400 ? 180000 : 1800)));
}

static double seconds_of_day(const column *clock, double value) {
    if (clock->kind == HOLDS_STAMPS) {
        return may_be_hours(clock) ? value * MINUTE : value;
    }
    const double digits = clock->trend.greatest > 2400 ? value : 100 * value;
    return floor(digits / 10000) * HOUR + fmod(floor(digits / 100), 100) * MINUTE +
           fmod(digits, 100);
}

/* Each part needs the one above it. Gives the coarsest, if there are two or more. */
static ptrdiff_t find_parts(const table *in, ptrdiff_t date, ptrdiff_t parts[PARTS]) {
    for (int part = 0; part < PARTS; part++) {
        parts[part] = NO_COLUMN;
    }
    const ptrdiff_t year = date == NO_COLUMN ? find_part(in, PART_OF_YEAR) : NO_COLUMN;
    if (year != NO_COLUMN) {
        parts[PART_OF_MONTH] = find_part(in, PART_OF_MONTH);
        const calendar_part day =
            parts[PART_OF_MONTH] != NO_COLUMN ? PART_OF_DAY : PART_OF_ORDINAL_DAY;
        parts[day] = find_part(in, day);
        const bool is_divided = parts[PART_OF_MONTH] != NO_COLUMN || parts[day] != NO_COLUMN;
        parts[PART_OF_QUARTER] = find_part(in, PART_OF_QUARTER);
        if (is_divided || parts[PART_OF_QUARTER] != NO_COLUMN) {
            parts[PART_OF_YEAR] = year;
        }
        if (parts[day] == NO_COLUMN) {
            return parts[PART_OF_YEAR];
        }
    }
    const ptrdiff_t clock =
        year != NO_COLUMN || date != NO_COLUMN ? first_column(in, is_time_of_day) : NO_COLUMN;
    if (clock != NO_COLUMN) {
        parts[PART_OF_CLOCK] = clock;
        return year != NO_COLUMN ? year : date;
    }
    size_t count = 0;
    for (int part = PART_OF_HOUR; part <= PART_OF_SECOND; part++, count++) {
        if ((parts[part] = find_part(in, (calendar_part)part)) == NO_COLUMN) {
            break;
        }
    }
    if (year != NO_COLUMN) {
        return year;
    }
    return date != NO_COLUMN && count > 0 ? date : count > 1 ? parts[PART_OF_HOUR] : NO_COLUMN;
}

static double seconds_of_parts(const table *in, const double *row, const ptrdiff_t parts[PARTS],
                               double origin) {
    const ptrdiff_t quarter =
        parts[PART_OF_ORDINAL_DAY] == NO_COLUMN ? parts[PART_OF_QUARTER] : NO_COLUMN;
    double values[PARTS] = {[PART_OF_MONTH] = quarter != NO_COLUMN ? 3 * row[quarter] - 2 : 1};
    for (int part = PART_OF_YEAR; part < PARTS; part++) {
        values[part] = parts[part] != NO_COLUMN ? row[parts[part]] : values[part];
    }
    double seconds = 0;
    if (parts[PART_OF_YEAR] != NO_COLUMN) {
        struct tm month = {.tm_year = (int)values[PART_OF_YEAR] - 1900,
                           .tm_mon = (int)values[PART_OF_MONTH] - 1,
                           .tm_mday = 1};
        const double day = values[PART_OF_DAY] + values[PART_OF_ORDINAL_DAY];
        const bool has_day =
            parts[PART_OF_DAY] != NO_COLUMN || parts[PART_OF_ORDINAL_DAY] != NO_COLUMN;
        seconds = (double)timegm(&month) - origin + (has_day ? (day - 1) * DAY : 0);
    }
    if (parts[PART_OF_CLOCK] != NO_COLUMN) {
        return seconds + seconds_of_day(&in->columns[parts[PART_OF_CLOCK]], values[PART_OF_CLOCK]);
    }
    return seconds + values[PART_OF_HOUR] * HOUR + values[PART_OF_MINUTE] * MINUTE +
           values[PART_OF_SECOND];
}

/* Columns named year, month, day, hour and so on, or the last of these, or a clock, beside a date.
 */
bool join_parts_of_dates(table *in) {
    ptrdiff_t parts[PARTS];
    const ptrdiff_t date = first_column(in, is_bare_date);
    const ptrdiff_t whole = find_parts(in, date, parts);
    if (whole == NO_COLUMN) {
        return true;
    }
    column *joined = &in->columns[whole];
    if (parts[PART_OF_YEAR] != NO_COLUMN) {
        joined->has_dates = true;
        joined->origin =
            (double)timegm(&(struct tm){.tm_year = (int)joined->trend.first - 1900, .tm_mday = 1});
    }
    /* The sum goes in a slot of its own, so that --column can still pick each part. */
    const size_t slot = whole == date ? (size_t)date : in->joined_slot;
    row_walk walk = walk_of(&in->cells, WALK_AND_REWRITE);
    for (double *row; (row = walk_next(&walk)) != NULL;) {
        const double seconds = seconds_of_parts(in, row, parts, joined->origin);
        if (whole == date) {
            add_to_readings(joined, slot, row, seconds);
        } else {
            row[slot] = seconds;
        }
    }
    for (int part = PART_OF_YEAR; part < PARTS; part++) {
        if (parts[part] != NO_COLUMN) {
            join(in, parts[part], whole);
        }
    }
    joined->per_second = 1;
    return !walk.failed && trend_measure(in, slot, &joined->trend);
}

/* The time after which a clock starts again, or 0 if it has run past that. */
static double period_of(const column *clock) {
    const double span = clock->trend.greatest - fmin(clock->trend.least, 0);
    const bool has_hours = clock->kind != HOLDS_STAMPS || stamps_have_hours(clock->stamps);
    const double period = has_hours                                   ? DAY
                          : may_be_hours(clock) && span < 24 * MINUTE ? 24 * MINUTE
                                                                      : HOUR;
    return span <= period ? period : 0;
}

static bool unwrap(table *in, column *clock) {
    const double period = period_of(clock);
    const double sign = clock->trend.rises >= clock->trend.falls ? 1 : -1;
    const double setback = sign > 0 ? -clock->trend.least_step : clock->trend.greatest_step;
    const bool wraps = period > 0 && setback > period / 2;
    if (clock->kind == HOLDS_STAMPS && may_be_hours(clock)) {
        const double unit = clock->label.per_second;
        const bool says_minutes = clock->label.says_minutes || unit >= 1.0 / MINUTE;
        const bool is_hours = clock->label.says_hours || unit == 1.0 / HOUR ||
                              (wraps && period == 24 * MINUTE && !says_minutes);
        clock->per_second = is_hours ? 1.0 / MINUTE : 1;
        clock->may_be_hours = !is_hours && !says_minutes && period == 24 * MINUTE;
    }
    if (!wraps) {
        return true;
    }
    const size_t slot = clock->trend.slot;
    double last = clock->trend.first;
    double passed = 0;
    row_walk walk = walk_of(&in->cells, WALK_AND_REWRITE);
    for (double *row; (row = walk_next(&walk)) != NULL;) {
        passed += sign * (last - row[slot]) > period / 2 ? sign * period : 0;
        last = isnan(row[slot]) ? last : row[slot];
        row[slot] += passed;
    }
    return !walk.failed && trend_measure(in, slot, &clock->trend);
}

bool pass_midnight(table *in) {
    for (size_t i = 0; i < in->typed; i++) {
        column *own = &in->columns[i];
        if ((is_clock(own) || (own->is_joined && !own->has_dates)) && !unwrap(in, own)) {
            return false;
        }
    }
    return true;
}

static double span_of_trend(const trend *of) {
    return fabs(of->last - of->first);
}

static bool has_same_steps(const trend *a, const trend *b) {
    const double slack = 1e-6;
    return fabs((a->last - a->first) - (b->last - b->first)) < slack &&
           (a->count < 2 || (fabs(a->least_step - b->least_step) < slack &&
                             fabs(a->greatest_step - b->greatest_step) < slack));
}

/* A reading fits if it makes a date of every stamp, and keeps them in order. */
static bool fits_better(const trend *a, const trend *b) {
    const bool a_is_sorted = a->rises == 0 || a->falls == 0;
    const bool b_is_sorted = b->rises == 0 || b->falls == 0;
    if (a->count != b->count) {
        return a->count > b->count;
    }
    return (a_is_sorted && !b_is_sorted) || (trend_is_steady(a) && !trend_is_steady(b));
}

bool order_day_and_month(table *in) {
    enum { YEAR_FIRST = 2 };
    for (size_t i = 0; i < in->typed; i++) {
        column *own = &in->columns[i];
        for (size_t k = 1; own->kind == HOLDS_STAMPS && k < own->stamps->readings; k++) {
            trend other;
            if (!trend_measure(in, slot_of_reading(own, i, k), &other)) {
                return false;
            }
            if (fits_better(&other, &own->trend)) {
                own->trend = other;
                own->pattern = k;
                own->rival_pattern = NULL;
            } else if (!fits_better(&own->trend, &other) && !has_same_steps(&other, &own->trend) &&
                       (k != YEAR_FIRST || span_of_trend(&other) < span_of_trend(&own->trend))) {
                own->rival_pattern = own->stamps->patterns[k];
            }
        }
    }
    return true;
}

static bool rises_with_fraction(table *in, size_t whole, size_t part, double per_second,
                                bool *rises) {
    double last = -INFINITY;
    row_walk walk = walk_of(&in->cells, WALK_DOWN);
    *rises = true;
    for (const double *row; *rises && (row = walk_next(&walk)) != NULL;) {
        const double sum = row[whole] + row[part] / per_second;
        *rises = sum > last;
        last = sum;
    }
    return !walk.failed;
}

/* Stamps of whole seconds that repeat, and then a column such as "ms" that sets them apart. */
bool join_fractions(table *in) {
    for (size_t i = 1; i < in->typed; i++) {
        const column *part = &in->columns[i];
        const ptrdiff_t whole =
            part[-1].joined_to != NO_COLUMN ? part[-1].joined_to : (ptrdiff_t)i - 1;
        column *time = &in->columns[whole];
        const size_t slot = time->trend.slot;
        bool rises = false;
        if (part->role != ROLE_SIGNAL || part->per_second <= 1 || part->trend.least < 0 ||
            part->trend.greatest >= part->per_second || (ptrdiff_t)i == in->chosen ||
            !(time->kind == HOLDS_STAMPS || time->is_joined) || time->per_second != 1 ||
            time->trend.has_fraction || time->trend.least_step != 0) {
            continue;
        }
        if (!rises_with_fraction(in, slot, i, part->per_second, &rises)) {
            return false;
        }
        if (rises) {
            row_walk walk = walk_of(&in->cells, WALK_AND_REWRITE);
            for (double *row; (row = walk_next(&walk)) != NULL;) {
                row[slot] += row[i] / part->per_second;
            }
            join(in, (ptrdiff_t)i, whole);
            return !walk.failed && trend_measure(in, slot, &time->trend);
        }
    }
    return true;
}

static struct tm date_of(const column *time, double seconds) {
    struct tm date = {0};
    const time_t stamp = (time_t)(time->origin + seconds + DAY / 2.0); /* whatever its zone */
    (void)gmtime_r(&stamp, &date);
    return date;
}

/* Within a few days, counted round the month's end. */
static bool is_same_day_of_month(int a, int b) {
    const int apart = a > b ? a - b : b - a;
    return apart <= MONTH_SLACK_DAYS || apart >= 31 - MONTH_SLACK_DAYS - 1;
}

/* Stamps at one place in their months become a count of months. */
bool count_months_evenly(table *in) {
    column *time = in->time != NO_COLUMN ? &in->columns[in->time] : NULL;
    if (time == NULL || !time->has_dates) {
        return true;
    }
    const trend *steps = &time->trend;
    const double shortest = in->is_falling ? -steps->greatest_step : steps->least_step;
    if (shortest < shortest_month ||
        (steps->least_step == steps->greatest_step && steps->count > 4)) {
        return true;
    }
    const size_t slot = steps->slot;
    const int day = date_of(time, steps->first).tm_mday;
    row_walk check = walk_of(&in->cells, WALK_DOWN);
    for (const double *row; (row = walk_next(&check)) != NULL;) {
        if (!is_same_day_of_month(date_of(time, row[slot]).tm_mday, day)) {
            return true;
        }
    }
    const double month = time_unit_seconds(TIME_YEAR) / 12;
    const double first = steps->first;
    row_walk walk = walk_of(&in->cells, WALK_AND_REWRITE);
    for (double *row; !check.failed && (row = walk_next(&walk)) != NULL;) {
        row[slot] = round((row[slot] - first) / month);
    }
    time->per_second = 1 / month;
    time->origin += first;
    time->counts_months = true;
    return !check.failed && !walk.failed && trend_measure(in, slot, &time->trend);
}
