#include "formats/text/tidy.h"

enum { JUDGED_LINES = 512 };

/* The quote that closes the one at the line's start, if only separators follow. Else NULL. */
static const char *closing_quote(text_span line) {
    line = without_trailing_separators(line, SEPARATOR_NONE);
    const bool is_quoted = span_length(line) > 2 && *line.start == '"';
    return is_quoted && skip_quoted(line) == line.end ? line.end - 1 : NULL;
}

bool lines_are_quoted(const char *text) {
    size_t lines = 0;
    size_t quoted = 0;
    bool has_fields = false;
    for (; *text != '\0' && lines < JUDGED_LINES; lines++) {
        const text_span line = {text, text + strcspn(text, "\r\n")};
        const text_span inner = {text + 1, closing_quote(line)};
        text_number number;
        if (inner.end != NULL &&
            strcspn(inner.start, is_letter(*inner.start) ? ",;\t\r\n" : ",;\t \r\n") <
                span_length(inner)) {
            quoted++;
            has_fields = has_fields || !parse_cell(inner, ';', true, &number);
        }
        text = line.end + strspn(line.end, "\r\n");
    }
    return has_fields && 2 * quoted > lines;
}

static size_t unquote(char *line, size_t length) {
    const char *end = closing_quote((text_span){line, line + length});
    if (end == NULL) {
        return length;
    }
    length = 0;
    for (const char *at = line + 1; at < end; at += *at == '"' ? 2 : 1) {
        line[length++] = *at;
    }
    line[length] = '\0';
    return length;
}

/* A serial monitor puts "12:00:00.000 -> " before each line. The arrow becomes the line's own
 * separator. */
static void divide_at_arrow(char *line, size_t length) {
    enum { ARROW_AT = 12, ARROW_BYTES = 4 };
    if (length > ARROW_AT + ARROW_BYTES && line[2] == ':' &&
        memcmp(line + ARROW_AT, " -> ", ARROW_BYTES) == 0) {
        const char *separator = strpbrk(line, "\t;");
        separator = separator != NULL ? separator : strchr(line, ',');
        memset(line + ARROW_AT, ' ', ARROW_BYTES);
        line[ARROW_AT] = *(separator != NULL ? separator : " ");
    }
}

/* "(1,-2)" becomes " 1-2j". */
static void respell_as_complex(char *open, char *comma, char *close) {
    if (is_sign(comma[1])) {
        memmove(open + 2, open + 1, (size_t)(comma - open) - 1);
        open[1] = ' ';
    } else {
        *comma = '+';
    }
    *open = ' ';
    *close = 'j';
}

/* Whether commas or semicolons stand outside the brackets, or quotes anywhere. */
static bool has_outer_marks(const char *line) {
    ptrdiff_t depth = 0;
    for (; *line != '\0'; line++) {
        depth += (*line == '(' || *line == '[') - (*line == ')' || *line == ']');
        if (*line == '"' || (depth <= 0 && (*line == ',' || *line == ';'))) {
            return true;
        }
    }
    return false;
}

/* An accountant's (5) is −5, so round brackets about one number stay, and make an error. */
static void open_brackets(char *line) {
    const bool is_spaced = !has_outer_marks(line);
    const bool has_cells = strpbrk(line, "\t;\"") != NULL;
    for (char *at = line; (at = strpbrk(at, "()[]")) != NULL; at++) {
        char *close = at + 1 + strcspn(at + 1, "()[]");
        const text_span inner = {at + 1, close};
        char *comma = at + 1 + strcspn(at + 1, ", \t;()[]");
        text_number number;
        if (*at == '(' && *close == ')') {
            const bool is_pair = *comma == ',' && comma + 1 + strcspn(comma + 1, ", \t;)") == close;
            const bool is_one = parse_cell(span_trimmed(inner), ';', has_cells, &number);
            if (is_pair && is_spaced && !(has_cells && is_one && number.group != '\0')) {
                respell_as_complex(at, comma, close);
                continue;
            }
            if (is_one && (has_cells || comma == close)) {
                at = close;
                continue;
            }
        }
        char *outside = *at == '(' || *at == '[' ? at - (at > line) : at + 1;
        if (*outside == '"') {
            *outside = ' ';
        }
        *at = ' ';
    }
}

size_t tidy_line(char *line, size_t length, bool may_be_quoted) {
    length = may_be_quoted ? unquote(line, length) : length;
    divide_at_arrow(line, length);
    const char *bracket = strpbrk(line, "([");
    if (bracket != NULL && (bracket == line || !is_letter(bracket[-1])) &&
        strspn(line, "0123456789+-.,;:/eE \t\"()[]") == length) {
        open_brackets(line);
    }
    return length;
}
