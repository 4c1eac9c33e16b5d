#include "picture/title.h"

#include "base/text.h"

/* The end of the longest start of `text` that fits, which has a character at least. */
static const char *fitting_end(canvas *on, const char *text, int size, int width) {
    const char *end = text;
    double used = 0;
    while (*end != '\0' && *end != '\n') {
        const char *next = text_next(end);
        used += canvas_text_width(on, end, (size_t)(next - end), size);
        if (used > width && end != text) {
            break;
        }
        end = next;
    }
    return end;
}

/* Moves *text to the next line, and gives the bytes of this one. */
static size_t take_line(canvas *on, const char **text, int size, int width) {
    const char *start = *text;
    const char *end = fitting_end(on, start, size, width);
    if (*end != '\0' && *end != '\n') {
        const char *space = end;
        while (space > start && *space != ' ') {
            space--;
        }
        end = space > start ? space : end;
    }
    *text = *end == ' ' || *end == '\n' ? end + 1 : end;
    return (size_t)(end - start);
}

int title_lines(canvas *on, const char *title, int size, int width) {
    int lines = 0;
    for (; title != NULL && *title != '\0' && lines < PICTURE_MAX_SIDE; lines++) {
        (void)take_line(on, &title, size, width);
    }
    return lines;
}

void title_draw(canvas *on, const char *title, int size, int row, box area) {
    lettering style = {{area.x + area.width / 2.0, area.y + row / 2.0}, size, ALIGN_MIDDLE, false};
    while (title != NULL && *title != '\0') {
        const char *line = title;
        const size_t bytes = take_line(on, &title, size, area.width);
        canvas_text(on, line, bytes, style);
        style.at.y += row;
    }
}
