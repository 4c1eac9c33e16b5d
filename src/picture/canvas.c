#include "picture/canvas.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/text.h"
#include "picture/symbol.h"

static const canvas_kind *kind_for(const picture_request *request) {
    if (picture_is_on_terminal(request)) {
        return &canvas_terminal;
    }
    return request->medium == MEDIUM_SVG   ? &canvas_svg
           : request->medium == MEDIUM_PDF ? &canvas_pdf
                                           : &canvas_png;
}

bool canvas_open(const picture_request *request, report *problems, canvas **opened) {
    const canvas_kind *kind = kind_for(request);
    canvas *on = calloc(1, kind->bytes);
    if (on == NULL) {
        return report_no_memory(problems);
    }
    on->kind = kind;
    on->request = request;
    on->problems = problems;
    if ((kind->open != NULL && !kind->open(on)) ||
        !output_open(request->path, problems, &on->file)) {
        canvas_abandon(on);
        return false;
    }
    const bool needs_spare =
        request->spare_title != NULL && kind->can_set != NULL && !kind->can_set(on, request->title);
    on->title = needs_spare ? request->spare_title : request->title;
    *opened = on;
    return true;
}

void canvas_lacks_memory(canvas *on) {
    on->failed = !report_no_memory(on->problems);
}

void canvas_plain_bar(canvas *on, size_t symbol, box room, double height) {
    const int rows = (int)lround(height);
    on->kind->rule(on, (box){room.x, room.y + room.height - rows, room.width, rows},
                   symbol_ink(symbol));
}

/* The white edge of a solid symbol sets it off from a dense curve of its own colour. */
symbol_paint canvas_symbol_paint(size_t symbol, double radius) {
    const color ink = symbol_ink(symbol);
    return symbol_is_hollow(symbol) ? (symbol_paint){COLOR_PAPER, ink, radius / 3}
                                    : (symbol_paint){ink, COLOR_PAPER, radius / 5};
}

double canvas_text_width(canvas *on, const char *text, size_t bytes, int size) {
    char *clean = text_clean(text, bytes);
    if (clean == NULL) {
        canvas_lacks_memory(on);
        return 0;
    }
    const double width = on->kind->text_width(on, clean, size);
    free(clean);
    return width;
}

void canvas_text(canvas *on, const char *text, size_t bytes, lettering style) {
    char *clean = text_clean(text, bytes);
    if (clean == NULL) {
        canvas_lacks_memory(on);
    } else if (bytes > 0 && !on->failed) {
        on->kind->text(on, clean, style);
    }
    free(clean);
}

bool canvas_flush(canvas *on) {
    on->failed = on->failed || !output_write(on->file, on->buffer, on->buffered);
    on->buffered = 0;
    return !on->failed;
}

void canvas_write(canvas *on, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const size_t piece = size_min(count - done, sizeof on->buffer - on->buffered);
        memcpy(on->buffer + on->buffered, (const char *)bytes + done, piece);
        on->buffered += piece;
        done += piece;
        if (on->buffered == sizeof on->buffer) {
            (void)canvas_flush(on); /* the canvas keeps a failure */
        }
    }
}

void canvas_print(canvas *on, const char *format, ...) {
    char text[512] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    canvas_write(on, text, strlen(text));
}

bool canvas_commit(canvas *on) {
    on->failed = on->failed || !on->kind->finish(on);
    bool done = false;
    if (canvas_flush(on)) {
        done = output_commit(on->file);
        on->file = NULL;
    }
    canvas_abandon(on);
    return done;
}

void canvas_abandon(canvas *on) {
    on->failed = true; /* cairo completes a PDF as it lets go of it, and that must go nowhere */
    on->kind->release(on);
    output_abandon(on->file);
    free(on);
}
