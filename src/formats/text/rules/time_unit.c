/* The unit of the time that gives the rate. */
#include <math.h>

#include "formats/text/rules/rules.h"

/* Seconds since 1970, from about 1991 to 2100. Today's ticks of 100 ns since the year 1 lie just
 * below. */
static const double recent_dates[] = {6.6e8, 4.2e9};
/* Times that start in such a range, with such steps, may be dates. */
typedef struct {
    double from, to, least_step;
    time_unit unit;
    double origin; /* in seconds since 1970; 0 if they stay numbers */
    const char *advice;
} date_range;
static const date_range date_ranges[] = {
    {36526, 49500, 0, TIME_DAY, -2209161600,
     "if they are a spreadsheet's dates, give --time-unit day"},
    {50000, 63000, 0, TIME_DAY, 0, "if they are modified Julian dates, give --time-unit day"},
    {2.4e6, 2.47e6, 0, TIME_DAY, 0, "if they are Julian dates, give --time-unit day"},
    {1700, 2100, 1 / 13.0, TIME_YEAR, 0, "if they are years, give --time-unit year"},
};
static const double fine_units[] = {1e3, 1e6, 1e9};
static const double rate_agreement = 0.05;

static double unit_of_recent_date(const column *time) {
    const double first = time->trend.first + (time->kind == HOLDS_STAMPS ? time->origin : 0);
    for (size_t i = 0; i < sizeof fine_units / sizeof fine_units[0]; i++) {
        if (first >= recent_dates[0] * fine_units[i] && first <= recent_dates[1] * fine_units[i]) {
            return fine_units[i];
        }
    }
    /* Microseconds since a start are of that size too, but have no such steps. */
    const double step = fabs(time->trend.least_step);
    const bool has_clock_steps =
        step <= 60 || (fmod(step, 60) == 0 && fmod(time->trend.greatest_step, 60) == 0);
    return first >= recent_dates[0] && time->trend.greatest <= INT32_MAX && has_clock_steps ? 1 : 0;
}

static double unit_of_stated_rate(const trend *of, double hertz) {
    const double wanted = hertz * fabs(of->last - of->first) / (double)(of->count - 1);
    /* Tens and hundreds are likelier to be a converter's samples in each row. */
    const double nearest =
        wanted < 1e3 ? pow(1e3, round(log10(wanted) / 3)) : pow(10, round(log10(wanted)));
    return nearest >= 1 && nearest <= 1e9 && fabs(wanted / nearest - 1) < rate_agreement ? nearest
                                                                                         : 0;
}

static const date_range *range_of_dates(const trend *of) {
    for (size_t i = 0; i < sizeof date_ranges / sizeof date_ranges[0]; i++) {
        if (of->first >= date_ranges[i].from && of->first <= date_ranges[i].to &&
            of->greatest - of->least >= date_ranges[i].least_step * (double)(of->count - 1)) {
            return &date_ranges[i];
        }
    }
    return NULL;
}

static void drop_time(table *in) {
    in->time = NO_COLUMN;
    in->is_falling = false;
}

static bool refuse_other_unit(table *in) {
    const size_t index = (size_t)in->time;
    const char *given = in->header.units != NULL ? in->header.units[index] : "";
    const char *name = in->header.names[index];
    drop_time(in);
    return in->from->request->select.rate > 0 ||
           table_fail(in,
                      "column '%s'%s%s: its unit is none of time, such as s, ms or min; give "
                      "--time-unit, --rate, or --time-column none",
                      name, *given != '\0' ? " in " : "", given);
}

/* Words under the name of a time, where nothing else gives the rate. */
static bool refuse_unknown_stamps(table *in) {
    const bool has_rate =
        in->time != NO_COLUMN || in->stated.hertz > 0 || in->from->request->select.rate > 0;
    for (size_t i = 0; i < in->typed && !has_rate; i++) {
        const column *own = &in->columns[i];
        if (own->role == ROLE_WORDS && own->label.says_time &&
            strpbrk(own->word, "0123456789") != NULL) {
            return table_lacks_rate(
                in, "'%s' in %s is no known form of time, so there is no rate; give %s or --rate",
                own->word, table_title(in, i).text,
                resembles_number(span_of(own->word)) && strchr(own->word, ',') != NULL
                    ? "--decimal-comma"
                    : "--time-format");
        }
    }
    return true;
}

/* A pattern that was given in vain. A table without stamps or words has no use for one. */
bool check_time_format(table *in) {
    const char *pattern = in->style.time_format;
    const column *time = in->time != NO_COLUMN ? &in->columns[in->time] : NULL;
    for (size_t i = 0; i < in->typed && pattern != NULL; i++) {
        if (in->columns[i].kind == HOLDS_STAMPS && in->columns[i].stamps->patterns[0] == pattern) {
            return true;
        }
    }
    for (size_t i = 0; i < in->typed && pattern != NULL; i++) {
        const column *own = &in->columns[i];
        if (time != NULL ? own == time && own->kind == HOLDS_STAMPS : own->role == ROLE_WORDS) {
            return table_fail(in, "--time-format '%s' does not fit %s, nor any other", pattern,
                              table_title(in, i).text);
        }
    }
    return refuse_unknown_stamps(in);
}

bool settle_time_unit(table *in) {
    if (in->time == NO_COLUMN) {
        return true;
    }
    const read_request *request = in->from->request;
    column *time = &in->columns[in->time];
    const column_title title = table_title(in, (size_t)in->time);
    const bool has_own_unit =
        time->is_joined || (time->kind == HOLDS_STAMPS && time->stamps->form != STAMPS_LONG);
    if (time->may_be_hours && request->select.rate == 0) {
        drop_time(in);
        return table_lacks_rate(in,
                                "%s may hold hours and minutes, or minutes and seconds, so there "
                                "is no rate; give --time-format %%H:%%M or %%M:%%S",
                                title.text);
    }
    if (has_own_unit) {
        return true;
    }
    if (in->asked.time_unit != TIME_UNSTATED) {
        const double per_second = 1 / time_unit_seconds(in->asked.time_unit);
        time->per_second = per_second > 1 ? round(per_second) : per_second;
        return true;
    }
    if (time->label.has_other_unit) {
        return refuse_other_unit(in);
    }
    if (time->label.has_factor && request->select.rate == 0) {
        drop_time(in);
        return table_lacks_rate(
            in, "the number before the unit of %s may scale it; give --rate or --time-unit",
            title.text);
    }
    if (time->per_second == 0 && time->label.last_word_per_second == 0 &&
        in->stated.time_per_second == 0 && in->stated.hertz > 0 &&
        trend_counts_rows(&time->trend) && unit_of_recent_date(time) == 0) {
        time->per_second = in->stated.hertz;
        time->counts_samples = true;
        if (in->stated.is_ambiguous || in->stated.rival_line != 0 || in->stated.is_bare_step) {
            drop_time(in);
        }
        return true;
    }
    const double guesses[] = {
        time->per_second, time->label.last_word_per_second, unit_of_recent_date(time),
        unit_of_stated_rate(&time->trend, in->stated.hertz), in->stated.time_per_second};
    for (size_t i = 0; i < sizeof guesses / sizeof guesses[0]; i++) {
        if (guesses[i] != 0) {
            time->per_second = guesses[i];
            return true;
        }
    }
    time->per_second = 1;
    const date_range *dates = range_of_dates(&time->trend);
    if (dates != NULL && time->label.says_date) {
        time->per_second = 1 / time_unit_seconds(dates->unit);
        time->origin = dates->origin;
        time->has_dates = dates->origin != 0;
        return true;
    }
    if (request->select.rate == 0 && dates != NULL && time->trend.has_fraction) {
        drop_time(in);
        return table_lacks_rate(in, "%s states no unit for its numbers; %s, or else --time-unit s",
                                title.text, dates->advice);
    }
    time->lacks_unit = !time->trend.has_fraction || time->label.says_date;
    return true;
}
