/* The lines of a text input, whatever ends them. */
#ifndef FORMATS_TEXT_LINES_H
#define FORMATS_TEXT_LINES_H

#include "data/files/input.h"
#include "formats/text/fields.h"

/* Starts zeroed but for `input`. */
typedef struct {
    input_file *input;
    size_t number; /* of the last line given, from 1 */
    bool is_open;  /* that line has no line end, so it is the last and may have been cut */

    char *buffer;
    size_t capacity;
    size_t next; /* in the buffer */
    size_t filled;
    size_t offset; /* in the input */
    bool ended;
    bool after_return;
    bool has_brackets; /* somewhere in the buffer */
    bool are_quoted;   /* each as a whole */
} line_reader;

/* The line has no start after the last. It ends in a NUL, and is valid until the next call. */
bool lines_next(line_reader *lines, text_span *line);
void lines_close(line_reader *lines);

/* The text that is in the buffer and has not been given yet, up to a NUL. */
static inline const char *lines_ahead(line_reader *lines) {
    if (lines->after_return && lines->next < lines->filled) {
        lines->next += lines->buffer[lines->next] == '\n';
        lines->after_return = false;
    }
    return lines->buffer + lines->next;
}

/* Passes over one line of that text, which ends just before `next`. */
static inline void lines_pass(line_reader *lines, const char *next) {
    lines->next = (size_t)(next - lines->buffer);
    lines->number++;
}

#endif
