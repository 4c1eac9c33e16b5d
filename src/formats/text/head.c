#include "formats/text/head.h"

#include <stdlib.h>

enum {
    ENOUGH_ROWS = 256,
    MOST_LINES = 8192,
    MOST_BYTES = 1 << 20,
    KEPT_LINES = 128,
    LONGEST_JOINED = 1 << 16
};

static bool has_open_quote(text_span line) {
    bool is_open = false;
    for (const char *at = line.start; at < line.end; at++) {
        is_open ^= *at == '"';
    }
    return is_open;
}

/* A quoted name may have a line break in it. */
static bool continues_last(const table_head *head, text_span row) {
    if (head->count == 0) {
        return false;
    }
    const head_line *last = &head->lines[head->count - 1];
    return span_length(last->row) < LONGEST_JOINED && has_open_quote(last->row) &&
           has_open_quote(row) && last->shape.count[CELL_NUMBER] == 0;
}

static bool add_empty_line(table_head *head, size_t number) {
    if (head->count == head->capacity) {
        const size_t capacity = 2 * head->capacity + 16;
        head_line *grown = realloc(head->lines, capacity * sizeof *grown);
        if (grown == NULL) {
            return false;
        }
        head->lines = grown;
        head->capacity = capacity;
    }
    head->lines[head->count++] = (head_line){.number = number};
    return true;
}

static bool hold(table_head *head, text_span text, const line_reader *lines,
                 const text_style *style) {
    if (!continues_last(head, without_comment(text)) && !add_empty_line(head, lines->number)) {
        return false;
    }
    head_line *line = &head->lines[head->count - 1];
    const size_t kept = line->text != NULL ? strlen(line->text) + 1 : 0;
    char *grown = realloc(line->text, kept + span_length(text) + 1);
    if (grown == NULL) {
        return false;
    }
    if (kept > 0) {
        grown[kept - 1] = ' ';
    }
    memcpy(grown + kept, text.start, span_length(text));
    grown[kept + span_length(text)] = '\0';
    line->text = grown;
    line->row = without_comment(span_of(grown));
    line->is_comment = is_blank_row(line->row);
    line->is_open = lines->is_open;
    line->shape = line->is_comment ? (row_shape){0} : shape_of(line->row, style);
    return true;
}

/* Gives the bytes that remain. */
static size_t keep_the_end(table_head *head) {
    size_t bytes = 0;
    size_t first = head->count - 1;
    for (; first > 0 && head->count - first < KEPT_LINES; first--) {
        const size_t more = strlen(head->lines[first - 1].text);
        if (bytes + more > MOST_BYTES / 2) {
            break;
        }
        bytes += more;
    }
    for (size_t i = 0; i < first; i++) {
        free(head->lines[i].text);
    }
    head->count -= first;
    memmove(head->lines, head->lines + first, head->count * sizeof head->lines[0]);
    return bytes;
}

bool head_read(table_head *head, line_reader *lines, const text_style *style) {
    size_t bytes = 0;
    size_t numbered = 0; /* lines with a number */
    size_t rows = 0;     /* those that are no settings */
    while (rows < ENOUGH_ROWS) {
        if (bytes > MOST_BYTES || head->count >= MOST_LINES) {
            if (rows > 0 || numbered > head->count / 2) {
                return true;
            }
            bytes = keep_the_end(head);
            numbered = 0;
        }
        text_span text;
        if (!lines_next(lines, &text)) {
            return false;
        }
        if (text.start == NULL) {
            return true;
        }
        if (is_blank_row(text) || strncmp(text.start, "sep=", 4) == 0) { /* Excel's "sep=;" */
            continue;
        }
        if (!hold(head, text, lines, style)) {
            return report_no_memory(lines->input->file.report);
        }
        const row_shape *shape = &head->lines[head->count - 1].shape;
        bytes += span_length(text);
        numbered += shape->count[CELL_NUMBER] > 0;
        rows += shape->count[CELL_NUMBER] > 0 && !starts_with_word(shape);
    }
    return true;
}

void head_close(table_head *head) {
    for (size_t i = 0; i < head->count; i++) {
        free(head->lines[i].text);
    }
    free(head->lines);
}

text_span head_text(const head_line *line) {
    const char *text = line->text;
    if (line->is_comment) {
        text += strspn(text, " \t");
        text += strspn(text, "#%");
        text += *text == '\t' || *text == ' ';
    }
    return span_of(text);
}
