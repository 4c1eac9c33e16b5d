#include "io/text/start.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

typedef struct {
    char separator; /* NUL if none was given */
    bool decimal_comma;
} given_marks;

/* A line under one separator: a row of numbers, or else the first field that is none. */
typedef struct {
    char separator;
    size_t columns; /* 0 if it is no row */
    text_span fault;
    size_t fault_column;
} row_trial;

static bool allows_decimal_comma(given_marks given, char separator) {
    /* Without a separator in the first row, a later comma may as well be a second column. */
    return given.decimal_comma || (separator != ',' && separator != SEPARATOR_NONE);
}

static row_trial try_separator(text_span line, char separator, given_marks given) {
    text_span rest = without_trailing_separators(line, separator);
    text_span field;
    size_t count = 0;
    for (size_t column = 1; next_field(&rest, separator, &field); column++) {
        text_number number;
        if (field.start == field.end) {
            continue;
        }
        if (column > count + 1) {
            return (row_trial){separator, 0, {field.start, field.start}, count + 1};
        }
        if (!parse_number(field, allows_decimal_comma(given, separator), &number)) {
            return (row_trial){separator, 0, field, column};
        }
        count = column;
    }
    return (row_trial){separator, count, {line.start, line.start}, 1};
}

static bool may_separate(text_span line, char separator, given_marks given) {
    if (separator == ',' && given.decimal_comma &&
        memchr(line.start, '"', span_length(line)) == NULL) {
        return false;
    }
    return separator == SEPARATOR_NONE ||
           has_separator(separator == SEPARATOR_SPACES ? span_trimmed(line) : line, separator);
}

/* Tries the separators that the line has, in turn: "1,5 2,5" has commas, but not between fields.
 * If none serves, the fault is that of the first. */
static row_trial try_line(text_span line, given_marks given) {
    static const char usual[] = {'\t', ';', ',', SEPARATOR_SPACES, SEPARATOR_NONE};
    if (given.separator != '\0') {
        return try_separator(line, given.separator, given);
    }
    row_trial first = {0};
    for (size_t i = 0; i < sizeof usual; i++) {
        if (!may_separate(line, usual[i], given)) {
            continue;
        }
        const row_trial trial = try_separator(line, usual[i], given);
        if (trial.columns > 0) {
            return trial;
        }
        if (first.separator == '\0') {
            first = trial;
            if (span_length(first.fault) == 0) {
                break; /* another separator must not close the gap */
            }
        }
    }
    return first;
}

static bool read_separator(const char *typed, report *problems, char *separator) {
    if (typed == NULL) {
        return true;
    }
    const char *plain = strcasecmp(typed, "tab") == 0 || strcmp(typed, "\\t") == 0 ? "\t"
                        : strcasecmp(typed, "space") == 0                          ? " "
                                                                                   : typed;
    *separator = plain[0];
    return (strlen(plain) == 1 && !isalnum((unsigned char)*plain) &&
            strchr(".+-#\"'()\r\n", *plain) == NULL) ||
           report_fail(problems,
                       "--separator '%s': it takes tab, space, or one character that is no part "
                       "of a number",
                       typed);
}

bool refuse_field(const input_file *input, size_t line, size_t column, text_span field) {
    text_number number;
    if (field.start == field.end) {
        return input_fail(input, "line %zu: column %zu is empty", line, column);
    }
    return input_fail(
        input, "line %zu: '%.*s' in column %zu is not a number%s", line, SPAN_QUOTED(field), column,
        parse_number(field, true, &number) ? "; if its comma is a decimal one, give --decimal-comma"
                                           : "");
}

static bool refuse_wordy_table(const input_file *input, const preamble *above, given_marks given) {
    if (above->count == 0) {
        return input_fail(input, "it is empty: there is no row of numbers");
    }
    const size_t line = above->lines[above->count - 1].number;
    const row_trial last =
        try_line(without_comment(span_of(above->lines[above->count - 1].text)), given);
    text_number number;
    if (span_length(last.fault) == 0 || parse_number(last.fault, true, &number)) {
        return refuse_field(input, line, last.fault_column, last.fault);
    }
    return input_fail(input,
                      "there is no row of numbers: in line %zu, '%.*s' is not a number; see "
                      "--separator, or --in-dtype if it is not text",
                      line, SPAN_QUOTED(last.fault));
}

bool table_find_start(line_reader *lines, const source_request *request, table_start *found) {
    report *problems = lines->input->file.report;
    given_marks given = {.decimal_comma = request->decimal_comma};
    if (!read_separator(request->separator, problems, &given.separator)) {
        return false;
    }
    for (text_span line; lines_next(lines, &line);) {
        if (line.start == NULL) {
            return refuse_wordy_table(lines->input, &found->above, given);
        }
        const text_span row = without_comment(line);
        if (is_blank_row(row) || strncmp(line.start, "sep=", 4) == 0) { /* Excel's "sep=;" */
            continue;
        }
        const row_trial trial = try_line(row, given);
        if (trial.columns > 0) {
            found->first_row = line;
            found->columns = trial.columns;
            found->separator = trial.separator;
            found->decimal_comma = allows_decimal_comma(given, trial.separator);
            return true;
        }
        if (!preamble_add(&found->above, line, lines->number, problems)) {
            return false;
        }
    }
    return false;
}
