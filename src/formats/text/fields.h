/* The fields of a line of text, and the numbers in them. */
#ifndef FORMATS_TEXT_FIELDS_H
#define FORMATS_TEXT_FIELDS_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* A part of a string that ends in a NUL somewhere at or after `end`. */
typedef struct {
    const char *start;
    const char *end;
} text_span;

static inline text_span span_of(const char *text) {
    return (text_span){text, text + strlen(text)};
}

static inline size_t span_length(text_span text) {
    return (size_t)(text.end - text.start);
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Bytes beyond ASCII count, whatever their encoding. */
static inline bool is_letter(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c & 0x80) != 0;
}

static inline size_t count_digits(const char *text) {
    size_t count = 0;
    while (is_digit(text[count])) {
        count++;
    }
    return count;
}

static inline bool is_sign(char c) {
    return (c == '+') | (c == '-');
}

static inline bool span_has(text_span text, char c) {
    return memchr(text.start, c, span_length(text)) != NULL;
}

static inline bool spans_are_equal(text_span a, text_span b) {
    return span_length(a) == span_length(b) && memcmp(a.start, b.start, span_length(a)) == 0;
}

/* In any letter case. */
bool span_is(text_span text, const char *word);

/* For "%.*s" in a message, which has no room for all of a long field. */
#define SPAN_QUOTED(text) (int)(span_length(text) < 40 ? span_length(text) : 40), (text).start

text_span span_trimmed(text_span text);

/* Besides a character, a separator may be one of these. */
enum { SEPARATOR_SPACES = ' ', SEPARATOR_NONE = '\n' };

/* Takes the next field off `rest`, without its quotes and the blanks around it. */
bool next_field(text_span *rest, char separator, text_span *field);

/* The same, but a separator that ends the row has an empty field after it. After the last field,
 * `rest` has no start. */
bool next_cell(text_span *rest, char separator, text_span *field);

/* Empty if the row has no such cell. */
text_span cell_at(text_span row, char separator, size_t index);

/* After the quote that closes the one at `text.start`; there if none does. */
const char *skip_quoted(text_span text);

/* Whether the character stands between fields, not only inside quotes. */
bool has_separator(text_span line, char separator);

/* The line up to its comment, which '#' starts anywhere and '%' at the line's start. */
text_span without_comment(text_span line);

/* Where no character divides the fields, any of the usual ones may trail the row. A semicolon may
 * also trail commas. */
text_span without_trailing_separators(text_span row, char separator);

/* Whether there is nothing but blanks, separators and empty quotes. */
bool is_blank_row(text_span line);

typedef struct {
    double parts[2];
    bool is_complex;
    bool has_comma;
    char group; /* the first byte of what separates its thousands, or NUL */
} text_number;

bool parse_number(text_span field, bool decimal_comma, text_number *number);

/* The same, or a number with separators of thousands. The lone mark of 1,500 is taken as decimal.
 */
bool parse_cell(text_span field, char separator, bool decimal_comma, text_number *number);

/* What looks like the first number in a field such as "x=1.5 V". */
text_span number_within(text_span field);

/* Empty, or a mark such as NA. */
bool is_missing_value(text_span field);

/* A number, or one with a slip or a unit in it: "1..5", "O.5", "1 234", "5%", "1.5V". Dates, times
 * of day and names such as "2theta" are none. */
bool resembles_number(text_span field);

/* next_cell and parse_number in one, several times as fast, for a field that is a plain decimal
 * number and nothing else. For any other it is false, and takes nothing. */
bool next_plain_number(text_span *rest, char separator, bool decimal_comma, text_span *field,
                       text_number *number);

/* A whole line of `count` such numbers with that decimal mark, straight from the text. Gives the
 * start of the next line, or NULL if this one is anything else. */
const char *scan_plain_row(const char *text, char separator, char mark, size_t count,
                           double *values);

/* Whether a spreadsheet would run the name, but for any ' before it. Such a name is written with
 * one more ', and read with one less. */
bool name_is_formula(text_span name);

#endif
