#include "io/text/time.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "io/views/column_names.h"

/* Of the mean step. Rounded time stamps stay within this, and a lost row does not. */
static const double step_tolerance = 0.1;

/* What follows a name in "time (ms)", "t[ms]", "time/ms", "time_ms" or "time in ms". */
static text_span unit_in(text_span tail) {
    while (tail.start < tail.end && strchr(" \t_/,([", *tail.start) != NULL) {
        tail.start++;
    }
    while (tail.start < tail.end && strchr(" )]", tail.end[-1]) != NULL) {
        tail.end--;
    }
    if (span_length(tail) > 3 && strncasecmp(tail.start, "in ", 3) == 0) {
        tail.start += 3;
    }
    return span_trimmed(tail);
}

static bool is_time_name(text_span name, text_span *unit) {
    text_span word = {name.start, name.start};
    while (word.end < name.end && isalpha((unsigned char)*word.end)) {
        word.end++;
    }
    *unit = unit_in((text_span){word.end, name.end});
    return (span_is(word, "time") || span_is(word, "t")) &&
           (word.end == name.end || strchr(" \t_/,([", *word.end) != NULL);
}

/* 0 for an unknown unit. The micro sign is also Greek mu, and one byte in Windows' encodings. */
static double units_per_second(text_span unit) {
    static const struct {
        const char *name;
        double per_second;
    } units[] = {{"", 1},        {"s", 1},           {"ms", 1e3},
                 {"us", 1e6},    {"\xC2\xB5s", 1e6}, {"\xCE\xBCs", 1e6},
                 {"\xB5s", 1e6}, {"ns", 1e9}};
    for (size_t i = 0; i < sizeof units / sizeof units[0]; i++) {
        if (span_is(unit, units[i].name)) {
            return units[i].per_second;
        }
    }
    return 0;
}

/* A column that was chosen by hand may have any name, and a unit in brackets or as its name. */
static text_span unit_of(text_span name) {
    text_span unit;
    if (is_time_name(name, &unit)) {
        return unit;
    }
    const char *bracket = strpbrk(name.start, "([");
    if (bracket != NULL) {
        return unit_in((text_span){bracket, name.end});
    }
    const char *last_word = name.end;
    while (last_word > name.start && strchr(" _/", last_word[-1]) == NULL) {
        last_word--;
    }
    unit = (text_span){last_word, name.end};
    return units_per_second(unit) > 0 ? unit : span_of("");
}

static bool find_chosen(source_file *from, const char *choice, size_t columns) {
    if (column_number(choice, &from->time_column)) {
        return (from->time_column >= 1 && from->time_column <= columns) ||
               input_fail(&from->input, "--time-column %s: it has %zu columns, numbered from 1",
                          choice, columns);
    }
    size_t index = 0;
    const size_t matches = columns_named(from->names, columns, choice, &index);
    from->time_column = index + 1;
    return matches == 1 ||
           input_fail(&from->input,
                      "--time-column '%s': %s column has that name; a number also picks one",
                      choice, matches == 0 ? "no" : "more than one");
}

/* As when a row of units stands below the names, or a name is missing. */
static void warn_if_overlooked(const source_file *from, const preamble *above, char separator,
                               size_t columns) {
    for (size_t back = 0; back < 2 && back < above->count; back++) {
        text_span first;
        text_span unit;
        const size_t fields = preamble_fields(above, back, separator, &first);
        if (columns > 1 && fields > 1 && (back == 0 || fields == columns) &&
            is_time_name(first, &unit) && units_per_second(unit) > 0) {
            report_warn(from->input.file.report,
                        "%s: line %zu names a time column but is not the "
                        "header, so column 1 is read as a signal; give --time-column 1 or none",
                        from->info.name, above->lines[above->count - 1 - back].number);
            return;
        }
    }
}

bool time_choose_column(source_file *from, const preamble *above, char separator, size_t columns,
                        time_axis *time) {
    const char *choice = from->request->time_column;
    text_span unit;
    if (choice != NULL && strcasecmp(choice, "none") == 0) {
        return true;
    }
    if (from->request->rows) {
        return choice == NULL ||
               input_fail(&from->input, "--time-column does not apply with --rows");
    }
    if (choice == NULL) {
        if (from->names == NULL || !is_time_name(span_of(from->names[0]), &unit)) {
            warn_if_overlooked(from, above, separator, columns);
            return true;
        }
        from->time_column = 1;
    } else if (!find_chosen(from, choice, columns)) {
        return false;
    }
    if (columns == 1) {
        return input_fail(&from->input, "its only column is the time; to read it as a signal, add "
                                        "--time-column none");
    }
    time->per_second = 1;
    if (from->names != NULL) {
        char **name = from->names + from->time_column - 1;
        unit = unit_of(span_of(*name));
        time->per_second = units_per_second(unit);
        if (time->per_second == 0 && (choice == NULL || from->request->rate == 0)) {
            return input_fail(&from->input,
                              "column '%s': the unit '%.*s' is not s, ms, us or ns; give "
                              "--time-column none, or --time-column %zu with --rate",
                              *name, SPAN_QUOTED(unit), from->time_column);
        }
        memmove(name, name + 1, (columns - from->time_column) * sizeof *name);
    }
    return true;
}

void time_add(time_axis *time, double stamp, size_t line) {
    const double step = stamp - time->last;
    if (time->count == 0) {
        time->first = stamp;
    }
    if (time->count <= 1 || step < time->least_step) {
        time->least_step = step;
        time->least_line = line;
    }
    if (time->count <= 1 || step > time->greatest_step) {
        time->greatest_step = step;
        time->greatest_line = line;
    }
    time->last = stamp;
    time->count++;
}

bool time_finish(source_file *from, const time_axis *time) {
    if (time->count < 2 || time->per_second == 0) {
        return true;
    }
    const double steps = (double)(time->count - 1);
    const double rate = steps * time->per_second / (time->last - time->first);
    if (!(rate > 0 && isfinite(rate))) {
        return from->request->rate > 0 ||
               input_fail(&from->input, "its time column does not rise, so it gives no rate; give "
                                        "--rate, or --time-column none");
    }
    from->info.rate = rate;
    const double mean = (time->last - time->first) / steps;
    const bool is_long = time->greatest_step - mean >= mean - time->least_step;
    const double worst = is_long ? time->greatest_step : time->least_step;
    if (fabs(worst - mean) > step_tolerance * mean) {
        report_warn(from->input.file.report,
                    "%s: the time steps are uneven: %.6g at line %zu, and "
                    "%.6g on average, which gives the rate",
                    from->info.name, worst, is_long ? time->greatest_line : time->least_line, mean);
    }
    return true;
}
