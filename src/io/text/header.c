#include "io/text/header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_JOINED = 1 << 16, LONGEST_UNIT = 2 };

static bool has_open_quote(text_span line) {
    bool is_open = false;
    for (const char *at = line.start; at < line.end; at++) {
        is_open ^= *at == '"';
    }
    return is_open;
}

static text_span line_at(const preamble *above, size_t back) {
    return span_of(above->lines[above->count - 1 - back].text);
}

bool preamble_add(preamble *above, text_span line, size_t number, report *problems) {
    /* A quoted name may have a line break in it. */
    const bool continues = above->count > 0 && has_open_quote(line) &&
                           span_length(line_at(above, 0)) < LONGEST_JOINED &&
                           has_open_quote(line_at(above, 0));
    if (!continues) {
        if (above->count == PREAMBLE_LINES) {
            free(above->lines[0].text);
            memmove(above->lines, above->lines + 1, --above->count * sizeof above->lines[0]);
        }
        above->lines[above->count].text = NULL;
        above->lines[above->count++].number = number;
    }
    char **text = &above->lines[above->count - 1].text;
    const size_t kept = continues ? strlen(*text) + 1 : 0;
    char *grown = realloc(*text, kept + span_length(line) + 1);
    if (grown == NULL) {
        return report_no_memory(problems);
    }
    if (continues) {
        grown[kept - 1] = ' ';
    }
    memcpy(grown + kept, line.start, span_length(line));
    grown[kept + span_length(line)] = '\0';
    *text = grown;
    return true;
}

void preamble_close(preamble *above) {
    for (size_t i = 0; i < above->count; i++) {
        free(above->lines[i].text);
    }
}

/* Between spaces, a unit in brackets belongs to the name before it. With `wide`, so does any word
 * after a single space. */
static bool next_name(text_span *rest, char separator, bool wide, text_span *name) {
    if (!next_field(rest, separator, name)) {
        return false;
    }
    text_span ahead = *rest;
    text_span word;
    while (separator == SEPARATOR_SPACES && *name->end == ' ' &&
           next_field(&ahead, separator, &word) &&
           (*word.start == '(' || *word.start == '[' || (wide && word.start == name->end + 1))) {
        name->end = word.end;
        *rest = ahead;
    }
    return true;
}

/* Trailing separators make no fields. */
static size_t count_names(text_span line, char separator, bool wide) {
    size_t count = 0;
    text_span name;
    for (size_t seen = 1; next_name(&line, separator, wide, &name); seen++) {
        count = span_length(name) > 0 ? seen : count;
    }
    return count;
}

/* A table of one column has no separator, but the lines above it may. */
static char separator_of(text_span line, char separator) {
    for (const char *usual = "\t;,"; separator == SEPARATOR_NONE && *usual != '\0'; usual++) {
        if (has_separator(line, *usual)) {
            return *usual;
        }
    }
    return separator;
}

size_t preamble_fields(const preamble *above, size_t back, char separator, text_span *first) {
    const text_span line = line_at(above, back);
    text_span rest = line;
    separator = separator_of(line, separator);
    *first = (text_span){line.start, line.start};
    (void)next_name(&rest, separator, false, first);
    return count_names(line, separator, false);
}

static bool copy_names(text_span line, char separator, bool wide, size_t columns, char ***names) {
    *names = malloc(columns * (sizeof(char *) + 1) + span_length(line));
    if (*names == NULL) {
        return false;
    }
    char *text = (char *)(*names + columns);
    text_span name;
    for (size_t i = 0; i < columns && next_name(&line, separator, wide, &name); i++) {
        (*names)[i] = text;
        for (const char *at = name.start; at < name.end; at++) {
            at += *at == '"' && at + 1 < name.end && at[1] == '"';
            *text++ = *at;
        }
        *text++ = '\0';
    }
    return true;
}

static bool is_missing_value(text_span field) {
    static const char *const marks[] = {"", "-", "--", "?", "NA", "N/A", "#N/A", "null", "none"};
    for (size_t i = 0; i < sizeof marks / sizeof marks[0]; i++) {
        if (span_is(field, marks[i])) {
            return true;
        }
    }
    return *field.start == '#';
}

/* A number, or one with a slip or a unit in it: "1..5", "O.5", "1 234", "5%", "1.5V". Dates, times
 * of day and names such as "2theta" are none. */
static bool resembles_number(text_span field) {
    text_number number;
    if (parse_number(field, true, &number)) {
        return true;
    }
    if (span_length(field) < 2) {
        return false;
    }
    if (!is_digit(field.start[is_sign(*field.start)])) {
        return memchr(field.start, '.', span_length(field)) != NULL &&
               parse_number((text_span){field.start + 1, field.end}, true, &number);
    }
    size_t letters = 0;
    bool has_point = false;
    for (const char *at = field.start + 1; at < field.end; at++) {
        if (strchr("-/:", *at) != NULL) {
            return false;
        }
        letters += isalpha((unsigned char)*at) != 0;
        has_point = has_point || *at == '.';
    }
    return letters <= (has_point ? LONGEST_UNIT : 0);
}

/* It starts with a number, or has nothing but numbers and gaps. Channels may be named 1 and 2, so
 * beside a word a number counts only if it is no such name, or if the line above could be the
 * header. */
static bool looks_like_data(text_span line, char separator, bool is_below_names) {
    bool has_word = false;
    bool has_value = false;
    text_span field;
    separator = separator_of(line, separator);
    for (bool is_first = true; next_field(&line, separator, &field); is_first = false) {
        text_number number;
        if (is_first && resembles_number(field)) {
            return true;
        }
        if (!parse_number(field, true, &number)) {
            has_word = has_word || !is_missing_value(field);
        } else {
            has_value = has_value || is_below_names ||
                        strspn(field.start, "0123456789") < span_length(field);
        }
    }
    return !has_word || has_value;
}

static void warn_if_data(const preamble *above, size_t back, char separator, size_t columns,
                         const input_file *input) {
    const text_span line = line_at(above, back);
    const bool is_row = count_names(line, separator, false) == columns;
    const bool is_below_names = is_row && back + 1 < above->count &&
                                count_names(line_at(above, back + 1), separator, false) == columns;
    text_span first;
    (void)preamble_fields(above, back, separator, &first);
    /* Above one column or a row of another width, "Rate, 0.5" is a setting. */
    const bool is_setting =
        (!is_row || columns == 1) && !is_missing_value(first) && !resembles_number(first);
    if (!is_setting && looks_like_data(line, separator, is_below_names)) {
        report_warn(input->file.report,
                    "%s: line %zu ('%.*s') is taken for a header, but looks "
                    "like a damaged row of numbers",
                    input->file.name, above->lines[above->count - 1 - back].number,
                    SPAN_QUOTED(line));
    }
}

/* Above numbers that spaces divide, the names may have a separator of their own. */
static char separator_of_names(text_span line, char separator) {
    const char own = separator_of(line, SEPARATOR_NONE);
    if (own != SEPARATOR_NONE && (separator == SEPARATOR_SPACES || separator == SEPARATOR_NONE)) {
        return own;
    }
    return separator;
}

bool preamble_names(const preamble *above, char separator, size_t columns, const input_file *input,
                    char ***names) {
    *names = NULL;
    if (above->count > 0) {
        warn_if_data(above, 0, separator, columns, input);
    }
    for (size_t back = 0; back < above->count; back++) {
        const text_span line = line_at(above, back);
        const char used = separator_of_names(line, separator);
        const bool wide = count_names(line, used, false) != columns;
        if (count_names(line, used, wide) == columns) {
            if (back > 0) {
                warn_if_data(above, back, separator, columns, input);
            }
            return copy_names(line, used, wide, columns, names) ||
                   report_no_memory(input->file.report);
        }
    }
    return true;
}
