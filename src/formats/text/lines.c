#include "formats/text/lines.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "formats/text/tidy.h"

enum { BLOCK_BYTES = 1 << 18, LONGEST_LINE = 64 << 20, MARK_BYTES = 3 };

static bool is_utf16(const unsigned char *head, size_t size) {
    return size >= 8 && ((head[0] | head[2] | head[4] | head[6]) == 0) !=
                            ((head[1] | head[3] | head[5] | head[7]) == 0);
}

static size_t mark_bytes(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", MARK_BYTES) == 0 ? MARK_BYTES : 0;
}

static bool refuse_binary(const line_reader *lines) {
    if (lines->offset == lines->filled && is_utf16((unsigned char *)lines->buffer, lines->filled)) {
        return input_fail(lines->input, "if it is raw numbers, give --in-dtype; if it is UTF-16 "
                                        "text without its mark, convert it with iconv");
    }
    return input_fail(lines->input,
                      "line %zu is not text, and this is neither .npy nor known "
                      "audio; give --in-dtype for raw numbers, or --from",
                      lines->number + 1);
}

static bool refill(line_reader *lines) {
    const size_t kept = lines->filled - lines->next;
    if (lines->next > 0) {
        memmove(lines->buffer, lines->buffer + lines->next, kept);
    }
    if (kept + BLOCK_BYTES >= lines->capacity) {
        const size_t capacity = size_min(2 * kept, LONGEST_LINE) + 2 * (size_t)BLOCK_BYTES;
        char *grown = realloc(lines->buffer, capacity);
        if (grown == NULL) {
            return report_no_memory(lines->input->file.report);
        }
        lines->buffer = grown;
        lines->capacity = capacity;
    }
    size_t got = 0;
    if (!input_read(lines->input, lines->buffer + kept, lines->offset, BLOCK_BYTES, &got)) {
        return false;
    }
    /* A line that outgrows the buffer is not searched again from its start. */
    const size_t searched = lines->next == 0 ? kept : 0;
    lines->offset += got;
    lines->next = 0;
    lines->filled = kept + got;
    lines->buffer[lines->filled] = '\0';
    if (lines->offset == got) {
        lines->are_quoted = lines_are_quoted(lines->buffer + mark_bytes(lines->buffer));
    }
    lines->has_brackets = (searched > 0 && lines->has_brackets) ||
                          memchr(lines->buffer + searched, '(', lines->filled - searched) != NULL ||
                          memchr(lines->buffer + searched, '[', lines->filled - searched) != NULL;
    lines->ended = got < BLOCK_BYTES;
    return true;
}

/* Leaves the whole line in the buffer, from `next` on. */
static bool find_end(line_reader *lines, size_t *length) {
    for (*length = 0;;) {
        if (lines->next + *length == lines->filled && !lines->ended && !refill(lines)) {
            return false;
        }
        if (lines->after_return && lines->buffer[lines->next] == '\n') {
            lines->next++;
        }
        lines->after_return = false;
        *length += strcspn(lines->buffer + lines->next + *length, "\r\n");
        if (*length > LONGEST_LINE) {
            return input_fail(lines->input, "line %zu is above the limit of 64 MiB",
                              lines->number + 1);
        }
        const size_t end = lines->next + *length;
        if (end < lines->filled) {
            return lines->buffer[end] != '\0' || refuse_binary(lines);
        }
        if (lines->ended) {
            return true;
        }
    }
}

bool lines_next(line_reader *lines, text_span *line) {
    size_t length = 0;
    *line = (text_span){NULL, NULL};
    if (!find_end(lines, &length)) {
        return false;
    }
    if (lines->next == lines->filled) {
        return true;
    }
    char *start = lines->buffer + lines->next;
    lines->after_return = start[length] == '\r';
    lines->is_open = start[length] == '\0';
    start[length] = '\0';
    lines->next = size_min(lines->next + length + 1, lines->filled);
    lines->number++;
    /* Files joined with cat have the mark of UTF-8 on later lines too. */
    const size_t mark = *start == '\xEF' ? mark_bytes(start) : 0;
    start += mark;
    length -= mark;
    if (lines->are_quoted || lines->has_brackets || (length > 2 && start[2] == ':')) {
        length = tidy_line(start, length, lines->are_quoted);
    }
    *line = (text_span){start, start + length};
    return true;
}

void lines_close(line_reader *lines) {
    free(lines->buffer);
}
