/* Text input. The whole table is parsed into a spool first: its type, its rate and whether it is
 * ambiguous all depend on its last line. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fft/checked.h"
#include "io/text_doubts.h"
#include "io/text_lines.h"
#include "io/text_time.h"
#include "tensor/convert.h"

enum { HELD_VALUES = CHUNK_BYTES / sizeof(double) };

typedef struct {
    origin *from;
    line_reader lines;
    preamble above;
    char separator;
    size_t columns;
    size_t rows;
    time_axis time;
    comma_doubts doubts;

    dtype type;
    spool *values;
    size_t held_count;
    double held[HELD_VALUES];
} table;

static bool allows_decimal_comma(const table *in, char separator) {
    /* Without a separator in the first row, a later comma may as well be a second column. */
    return in->from->request->decimal_comma || (separator != ',' && separator != SEPARATOR_NONE);
}

static bool flush(table *in) {
    const size_t count = in->held_count;
    in->held_count = 0;
    return spool_append(in->values, in->held, count * sizeof(double));
}

static bool become_complex(table *in) {
    const dtype real = in->type;
    spool *widened = NULL;
    in->type.is_complex = true;
    bool copied = flush(in) && spool_open(0, in->from->input.limits, &widened);
    const size_t count = spool_size(in->values) / sizeof(double);
    double reals[HELD_VALUES / 2];
    for (size_t done = 0, step = 0; copied && done < count; done += step) {
        step = size_min(count - done, HELD_VALUES / 2);
        copied = spool_read_at(in->values, reals, done * sizeof(double), step * sizeof(double));
        if (copied) {
            convert(in->type, in->held, real, reals, step, NULL);
            copied = spool_append(widened, in->held, step * dtype_size(in->type));
        }
    }
    spool_close(in->values);
    in->values = widened;
    return copied;
}

static bool store(table *in, const text_number *number) {
    if (number->is_complex && !in->type.is_complex && !become_complex(in)) {
        return false;
    }
    in->held[in->held_count++] = number->parts[0];
    if (in->type.is_complex) {
        in->held[in->held_count++] = number->parts[1];
    }
    return in->held_count < HELD_VALUES || flush(in);
}

static bool refuse_field(const table *in, size_t line, size_t column, text_span field) {
    text_number number;
    if (field.start == field.end) {
        return input_fail(&in->from->input, "line %zu: column %zu is empty", line, column);
    }
    return input_fail(&in->from->input, "line %zu: '%.*s' in column %zu is not a number%s", line,
                      SPAN_QUOTED(field), column,
                      parse_number(field, true, &number)
                          ? "; if its comma is a decimal one, give --decimal-comma"
                          : "");
}

static bool take_number(table *in, text_span field, size_t column, const text_number *number) {
    const size_t line = in->lines.number;
    if (allows_decimal_comma(in, in->separator)) {
        doubts_see_field(&in->doubts, field, number->has_comma, line);
    }
    if (column != in->from->time_column) {
        return store(in, number);
    }
    time_add(&in->time, number->parts[0], line);
    return !number->is_complex ||
           input_fail(&in->from->input, "line %zu: the time is complex", line);
}

static text_span without_trailing_separators(text_span line, char separator) {
    const bool any = separator == SEPARATOR_NONE || separator == SEPARATOR_SPACES;
    while (any && line.start < line.end && strchr(",; \t", line.end[-1]) != NULL) {
        line.end--;
    }
    return line;
}

static bool read_row(table *in, text_span line) {
    text_span rest = without_trailing_separators(line, in->separator);
    text_span field;
    const bool decimal_comma = allows_decimal_comma(in, in->separator);
    size_t count = 0;
    for (; count < in->columns; count++) {
        text_number number;
        if (!next_plain_number(&rest, in->separator, decimal_comma, &field, &number)) {
            if (!next_field(&rest, in->separator, &field)) {
                break;
            }
            if (!parse_number(field, decimal_comma, &number)) {
                return refuse_field(in, in->lines.number, count + 1, field);
            }
        }
        if (!take_number(in, field, count + 1, &number)) {
            return false;
        }
    }
    for (size_t column = count + 1; next_field(&rest, in->separator, &field); column++) {
        count = field.start == field.end ? count : column;
    }
    if (count != in->columns) {
        const bool is_whole = count == 1 && in->doubts.may_be_one_column;
        return input_fail(
            &in->from->input, "line %zu has %zu field%s, but the rows above have %zu%s",
            in->lines.number, count, count == 1 ? "" : "s", in->columns,
            is_whole ? "; if their commas are decimal ones, give --decimal-comma" : "");
    }
    doubts_see_row(&in->doubts, line, in->lines.number);
    in->rows++;
    return true;
}

/* Gives the count of fields if all are numbers. Otherwise 0, with the first that is not. */
static size_t count_numbers(const table *in, text_span line, char separator, text_span *fault,
                            size_t *fault_column) {
    text_span rest = without_trailing_separators(line, separator);
    text_span field;
    size_t count = 0;
    for (size_t column = 1; next_field(&rest, separator, &field); column++) {
        text_number number;
        if (field.start == field.end) {
            continue;
        }
        if (column > count + 1 ||
            !parse_number(field, allows_decimal_comma(in, separator), &number)) {
            *fault = column > count + 1 ? (text_span){field.start, field.start} : field;
            *fault_column = count + 1;
            return 0;
        }
        count = column;
    }
    return count;
}

/* Tries the separators that the line has, in turn: "1,5 2,5" has commas, but not between fields. */
static size_t try_separators(table *in, text_span line, char given, text_span *fault,
                             size_t *fault_column) {
    const char only[] = {given, '\0'};
    const bool commas_are_decimal =
        in->from->request->decimal_comma && memchr(line.start, '"', span_length(line)) == NULL;
    *fault_column = 0;
    for (const char *next = given != '\0' ? only : "\t;, \n"; *next != '\0'; next++) {
        const bool occurs = *next == SEPARATOR_NONE ||
                            (has_separator(*next == ' ' ? span_trimmed(line) : line, *next) &&
                             !(*next == ',' && commas_are_decimal));
        text_span bad = {line.start, line.start};
        size_t column = 1;
        const size_t count =
            occurs || given != '\0' ? count_numbers(in, line, *next, &bad, &column) : 0;
        if (count > 0) {
            in->separator = *next;
            return count;
        }
        if ((occurs || given != '\0') && *fault_column == 0) {
            *fault = bad;
            *fault_column = column;
            if (bad.start == bad.end) {
                break; /* another separator must not close the gap */
            }
        }
    }
    return 0;
}

/* *line has no start at the end. */
static bool next_row(table *in, text_span *line, text_span *whole) {
    for (;;) {
        size_t length = 0;
        if (!lines_next(&in->lines, &whole->start, &length)) {
            return false;
        }
        line->start = whole->start;
        if (whole->start == NULL) {
            return true;
        }
        whole->end = whole->start + length;
        *line = without_comment(*whole);
        if (is_digit(line->start[*line->start == '-']) || !is_blank_row(*line)) {
            return true;
        }
    }
}

static bool given_separator(const origin *from, char *separator) {
    const char *typed = from->request->separator;
    *separator = '\0';
    if (typed == NULL) {
        return true;
    }
    const char *plain = strcasecmp(typed, "tab") == 0 || strcmp(typed, "\\t") == 0 ? "\t"
                        : strcasecmp(typed, "space") == 0                          ? " "
                                                                                   : typed;
    *separator = plain[0];
    return (strlen(plain) == 1 && !isalnum((unsigned char)*plain) &&
            strchr(".+-#\"'()\r\n", *plain) == NULL) ||
           report_fail(from->input.file.report,
                       "--separator '%s': it takes tab, space, or one "
                       "character that is no part of a number",
                       typed);
}

static bool refuse_wordy_table(table *in, char given) {
    if (in->above.count == 0) {
        return input_fail(&in->from->input, "it is empty: there is no row of numbers");
    }
    const char *last = in->above.lines[in->above.count - 1].text;
    const size_t number = in->above.lines[in->above.count - 1].number;
    text_span fault = {last, last};
    size_t column = 0;
    (void)try_separators(in, without_comment((text_span){last, last + strlen(last)}), given, &fault,
                         &column);
    text_number value;
    if (fault.start == fault.end || parse_number(fault, true, &value)) {
        return refuse_field(in, number, column, fault);
    }
    return input_fail(&in->from->input,
                      "there is no row of numbers: in line %zu, '%.*s' is not a "
                      "number; see --separator, or --in-dtype if it is not text",
                      number, SPAN_QUOTED(fault));
}

static bool find_first_row(table *in, char given, text_span *line) {
    text_span whole;
    while (next_row(in, line, &whole)) {
        text_span fault;
        size_t column = 0;
        if (line->start == NULL) {
            return refuse_wordy_table(in, given);
        }
        in->columns = try_separators(in, *line, given, &fault, &column);
        if (in->columns > 0) {
            return true;
        }
        /* Excel's "sep=;" is no header. */
        if (strncmp(whole.start, "sep=", 4) != 0 &&
            !preamble_add(&in->above, whole, in->lines.number, in->from->input.file.report)) {
            return false;
        }
    }
    return false;
}

static bool read_header(table *in, char given) {
    origin *from = in->from;
    if (!preamble_names(&in->above, in->separator, in->columns, &from->input, &from->names)) {
        return false;
    }
    in->doubts.may_be_one_column =
        given == '\0' && in->separator == ',' && in->columns == 2 && from->names == NULL;
    text_span first;
    if (in->above.count > 0 && preamble_fields(&in->above, 0, ',', &first) == 1) {
        in->doubts.telling_line = in->above.lines[in->above.count - 1].number;
    }
    if (from->request->decimal_comma) {
        in->doubts.comma = (mark_use){1, true};
    }
    if (from->request->rows) {
        free((void *)from->names);
        from->names = NULL;
    }
    return time_choose_column(from, &in->above, in->separator, in->columns, &in->time);
}

static bool read_table(table *in) {
    char given = '\0';
    text_span line;
    text_span whole;
    if (!given_separator(in->from, &given) || !find_first_row(in, given, &line) ||
        !read_header(in, given) || !spool_open(0, in->from->input.limits, &in->values)) {
        return false;
    }
    while (line.start != NULL) {
        if (!read_row(in, line) || !next_row(in, &line, &whole)) {
            return false;
        }
    }
    return flush(in) && doubts_resolve(&in->doubts, &in->from->input) &&
           time_finish(in->from, &in->time);
}

bool text_open(origin *from) {
    table *in = calloc(1, sizeof *in);
    if (in == NULL) {
        return report_no_memory(from->input.file.report);
    }
    in->from = from;
    in->lines.input = &from->input;
    in->type = (dtype){SCALAR_FLOAT64, false};
    from->is_table = true;
    from->has_columns = !from->request->rows;
    bool opened = read_table(in);
    if (opened) {
        const size_t signals = in->columns - (from->time_column > 0);
        const layout tensor = from->request->rows
                                  ? (layout){in->type, ORDER_C, 2, {in->rows, signals}}
                                  : (layout){in->type, ORDER_F, 2, {signals, in->rows}};
        opened = reader_push_spool(&from->chain, &from->input, in->values, &tensor);
    } else {
        spool_close(in->values);
    }
    lines_close(&in->lines);
    preamble_close(&in->above);
    free(in);
    return opened;
}
