#include "formats/text/fields.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "formats/text/words.h"

enum { LONGEST_RESPELT = 512, LONGEST_UNIT = 2, LONGEST_MARK = 7 };

#define NO_BREAK_SPACE "\xC2\xA0"
#define MINUS_SIGN "\xE2\x88\x92"

bool span_is(text_span text, const char *word) {
    return span_length(text) == strlen(word) && strncasecmp(text.start, word, strlen(word)) == 0;
}

static bool span_starts(text_span text, const char *word) {
    return span_length(text) >= strlen(word) && memcmp(text.start, word, strlen(word)) == 0;
}

/* 0x1A is how DOS ends a file. */
static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\x1A';
}

text_span span_trimmed(text_span text) {
    while (text.start < text.end && (is_blank(*text.start) || span_starts(text, NO_BREAK_SPACE))) {
        text.start += is_blank(*text.start) ? 1 : 2;
    }
    while (text.start < text.end &&
           (is_blank(text.end[-1]) ||
            (span_length(text) >= 2 && memcmp(text.end - 2, NO_BREAK_SPACE, 2) == 0))) {
        text.end -= is_blank(text.end[-1]) ? 1 : 2;
    }
    return text;
}

const char *skip_quoted(text_span text) {
    for (const char *at = text.start + 1; at < text.end; at++) {
        if (*at == *text.start && (at + 1 == text.end || *++at != *text.start)) {
            return *at == *text.start ? at + 1 : at;
        }
    }
    return text.start;
}

static bool is_quote(char c) {
    return c == '"' || c == '\'';
}

bool name_is_formula(text_span name) {
    while (name.start < name.end && *name.start == '\'') {
        name.start++;
    }
    return name.start < name.end && strchr("=+-@", *name.start) != NULL;
}

/* The mark before one formula is not closed by the mark before the next. */
static const char *skip_quoted_field(text_span text, char separator) {
    const char *closed = skip_quoted(text);
    const bool goes_on = closed < text.end && *closed != separator && !is_blank(*closed);
    return *text.start == '\'' && goes_on && name_is_formula(text) ? text.start : closed;
}

bool next_field(text_span *rest, char separator, text_span *field) {
    const bool by_spaces = separator == SEPARATOR_SPACES;
    const char *start = rest->start;
    while (start < rest->end && is_blank(*start) && (by_spaces || *start != separator)) {
        start++;
    }
    if (start == rest->end) {
        return false;
    }
    const char *closed =
        is_quote(*start) ? skip_quoted_field((text_span){start, rest->end}, separator) : start;
    const char *end = closed;
    while (end < rest->end && *end != separator && !(by_spaces && *end == '\t')) {
        end++;
    }
    rest->start = end + (end < rest->end);
    *field = span_trimmed((text_span){start, end});
    if (closed > start && closed == field->end) {
        *field = span_trimmed((text_span){start + 1, closed - 1});
    }
    return true;
}

bool next_cell(text_span *rest, char separator, text_span *field) {
    if (rest->start == NULL) {
        return false;
    }
    const bool is_filled = next_field(rest, separator, field);
    if (!is_filled) {
        *field = (text_span){rest->end, rest->end};
    }
    if (!is_filled || (rest->start == rest->end && rest->end[-1] != separator)) {
        rest->start = NULL;
    }
    return is_filled || separator != SEPARATOR_SPACES;
}

text_span cell_at(text_span row, char separator, size_t index) {
    text_span field;
    for (size_t i = 0; next_cell(&row, separator, &field); i++) {
        if (i == index) {
            return field;
        }
    }
    return span_of("");
}

bool has_separator(text_span line, char separator) {
    bool is_quoted = false;
    for (const char *at = line.start; at < line.end; at++) {
        is_quoted ^= *at == '"';
        if (*at == separator && !is_quoted) {
            return true;
        }
    }
    return false;
}

/* A spreadsheet's #N/A and old Windows programs' 1.#INF are values gone wrong, and "run #3" is a
 * name. */
static bool starts_comment(text_span line, const char *mark) {
    const text_span before = span_trimmed((text_span){line.start, mark});
    if (word_at_start(WORD_FAILURE, (text_span){mark, line.end}) != NULL) {
        return false;
    }
    return span_length(before) == 0 ||
           (mark[-1] != '.' && !(is_letter(before.end[-1]) && is_digit(mark[1])));
}

text_span without_comment(text_span line) {
    if (*line.start == '%') {
        return (text_span){line.start, line.start};
    }
    if (!span_has(line, '#')) {
        return line;
    }
    bool is_quoted = false;
    for (const char *at = line.start; at < line.end; at++) {
        is_quoted ^= *at == '"';
        if (*at == '#' && !is_quoted && starts_comment(line, at)) {
            return (text_span){line.start, at};
        }
    }
    return line;
}

text_span without_trailing_separators(text_span row, char separator) {
    const bool any = separator == SEPARATOR_NONE || separator == SEPARATOR_SPACES;
    while (any && row.start < row.end &&
           (is_blank(row.end[-1]) || row.end[-1] == ',' || row.end[-1] == ';')) {
        row.end--;
    }
    row.end -= separator == ',' && row.start < row.end && row.end[-1] == ';';
    return row;
}

bool is_blank_row(text_span line) {
    if (line.start < line.end && is_digit(line.end[-1])) {
        return false;
    }
    line = span_trimmed(line);
    for (const char *at = line.start; at < line.end; at++) {
        if (!is_blank(*at) && *at != ',' && *at != ';' && *at != '"') {
            return false;
        }
    }
    return !span_is(line, "\"\""); /* how the one cell of a row is written when it is empty */
}

static bool is_imaginary_unit(const char *text) {
    return text[0] != '\0' && strchr("ijIJ", text[0]) != NULL && text[1] == '\0';
}

static bool parse_complex(const char *text, text_number *number) {
    char *end = NULL;
    number->parts[0] = strtod(text, &end);
    if (end == text || *end == '\0') {
        return end != text;
    }
    number->is_complex = true;
    if (is_imaginary_unit(end)) {
        number->parts[1] = number->parts[0];
        number->parts[0] = 0;
        return true;
    }
    const char *second = end;
    number->parts[1] = strtod(second, &end);
    return (*second == '+' || *second == '-') && end != second && is_imaginary_unit(end);
}

/* Into what strtod reads: a decimal point, a plain minus, and no blanks around the sign of an
 * imaginary part. */
static bool respell(text_span field, bool decimal_comma, char *text, text_number *number) {
    const bool has_unit = strchr("ijIJ", field.end[-1]) != NULL;
    size_t length = 0;
    for (const char *at = field.start; at < field.end; at++) {
        if (*at == ',') {
            if (!decimal_comma || at + 1 == field.end || !is_digit(at[1])) {
                return false;
            }
            number->has_comma = true;
            text[length++] = '.';
        } else if (span_starts((text_span){at, field.end}, MINUS_SIGN)) {
            text[length++] = '-';
            at += strlen(MINUS_SIGN) - 1;
        } else if (!(*at == ' ' && has_unit && (is_sign(at[1]) || is_sign(at[-1])))) {
            text[length++] = *at;
        }
    }
    text[length] = '\0';
    return true;
}

bool parse_number(text_span field, bool decimal_comma, text_number *number) {
    char *end = NULL;
    *number = (text_number){0};
    if (field.start == field.end) {
        return false;
    }
    number->parts[0] = strtod(field.start, &end);
    if (end == field.end) {
        return true;
    }
    if (*field.start == '(' && field.end[-1] == ')') {
        /* An accountant's (5) is −5, so only a complex value may stand in parentheses. */
        field = span_trimmed((text_span){field.start + 1, field.end - 1});
        if (field.start == field.end || strchr("ijIJ", field.end[-1]) == NULL) {
            return false;
        }
    }
    char text[LONGEST_RESPELT + 1];
    return span_length(field) <= LONGEST_RESPELT && respell(field, decimal_comma, text, number) &&
           parse_complex(text, number);
}

/* The bytes of a mark that three digits follow; 0 if there is none. */
static size_t group_mark_at(text_span text) {
    static const char *const marks[] = {
        ",", ".", " ", "'", NO_BREAK_SPACE, "\xE2\x80\xAF", "\xE2\x80\x89", "\xE2\x80\x99", "\xA0"};
    for (size_t i = 0; i < sizeof marks / sizeof marks[0]; i++) {
        const size_t bytes = strlen(marks[i]);
        if (span_starts(text, marks[i]) && span_length(text) >= bytes + 3 &&
            count_digits(text.start + bytes) == 3) {
            return bytes;
        }
    }
    return 0;
}

static bool parse_thousands(text_span field, char separator, text_number *number) {
    const char *whole =
        field.start + (span_starts(field, MINUS_SIGN) ? strlen(MINUS_SIGN) : is_sign(*field.start));
    const char *first = whole + count_digits(whole);
    if (first == whole || first - whole > 3 || *whole == '0' || first >= field.end ||
        span_length(field) > LONGEST_RESPELT) {
        return false;
    }
    char text[LONGEST_RESPELT + 1];
    size_t length = (size_t)(first - field.start);
    memcpy(text, field.start, length);
    text_span rest = {first, field.end};
    for (size_t bytes; *rest.start == *first && (bytes = group_mark_at(rest)) > 0;) {
        memcpy(text + length, rest.start + bytes, 3);
        length += 3;
        rest.start += bytes + 3;
    }
    const bool is_whole = rest.start == rest.end;
    if (rest.start == first ||
        !(is_whole || ((*rest.start == '.' || *rest.start == ',') && *rest.start != *first)) ||
        (*first == ' ' && separator != ';' && (is_whole || *rest.start != ','))) {
        return false;
    }
    if (is_whole && *first == ',' && first + 4 == field.end) { /* its column must tell */
        return parse_number(field, true, number);
    }
    memcpy(text + length, rest.start, span_length(rest));
    text[length + span_length(rest)] = '\0';
    const bool is_number = parse_number(span_of(text), true, number);
    number->group = *first;
    return is_number && !number->is_complex;
}

bool parse_cell(text_span field, char separator, bool decimal_comma, text_number *number) {
    return parse_number(field, decimal_comma, number) ||
           (field.start < field.end && separator != SEPARATOR_NONE &&
            parse_thousands(field, separator, number));
}

text_span number_within(text_span field) {
    const char *start = field.start;
    while (start < field.end && !is_digit(*start)) {
        start++;
    }
    const char *end = start;
    while (end < field.end &&
           (is_digit(*end) || (strchr(".,eE", *end) != NULL && is_digit(end[1])) ||
            ((*end | 0x20) == 'e' && is_sign(end[1]) && is_digit(end[2])) ||
            (is_sign(*end) && (end[-1] | 0x20) == 'e'))) {
        end++;
    }
    start -= start > field.start && start[-1] == '.';
    start -= start > field.start && is_sign(start[-1]);
    return (text_span){start, end};
}

bool is_missing_value(text_span field) {
    return field.start == field.end ||
           (span_length(field) <= LONGEST_MARK &&
            word_is(*field.start == '#' ? WORD_FAILURE : WORD_MISSING, field));
}

bool resembles_number(text_span field) {
    text_number number;
    if (parse_number(field, true, &number)) {
        return true;
    }
    if (span_length(field) < 2) {
        return false;
    }
    if (!is_digit(field.start[is_sign(*field.start)])) {
        return span_has(field, '.') &&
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
