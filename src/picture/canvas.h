/* Something to draw on: pixels, a PDF page, SVG or a terminal.
 *
 * A failure while drawing is reported at once and returned by canvas_commit. */
#ifndef PICTURE_CANVAS_H
#define PICTURE_CANVAS_H

#include "data/files/output.h"
#include "picture/geometry.h"
#include "picture/request.h"

typedef struct {
    color ink;
    double width, opacity;
} stroke;

/* The halves of the text that lie before its point. */
typedef enum { ALIGN_START, ALIGN_MIDDLE, ALIGN_END } alignment;

typedef struct {
    point at; /* half way up the digits */
    int size;
    alignment align;
    bool turned; /* reads upwards; not on a terminal */
} lettering;

typedef struct canvas canvas;

/* Text that reaches these is as text_clean leaves it. */
typedef struct {
    size_t bytes;           /* of the kind's own structure, which starts zeroed */
    bool (*open)(canvas *); /* may be NULL */
    double (*text_width)(canvas *, const char *text, int size);
    bool (*can_set)(canvas *, const char *text); /* NULL if it sets any */
    bool (*begin)(canvas *, int width, int height);
    void (*rule)(canvas *, box area, color ink); /* a level or upright line that fills `area` */
    void (*line)(canvas *, const point *points, size_t count, stroke style); /* x never falls */
    void (*symbol)(canvas *, size_t symbol, point middle, double radius);
    void (*bar)(canvas *, size_t symbol, box room, double height); /* from the room's bottom */
    void (*text)(canvas *, const char *text, lettering style);
    void (*image)(canvas *, box area, const raster *image); /* see picture_panel_size */
    bool (*finish)(canvas *);
    void (*release)(canvas *); /* what the kind holds, at any stage */
} canvas_kind;

extern const canvas_kind canvas_png, canvas_pdf, canvas_svg, canvas_terminal;

enum { CANVAS_BUFFER_BYTES = 1 << 16 };

/* The first member of each kind's own structure. */
struct canvas {
    const canvas_kind *kind;
    const picture_request *request;
    const char *title; /* the request's, or its spare */
    report *problems;
    output_file *file;
    bool failed;
    size_t buffered;
    char buffer[CANVAS_BUFFER_BYTES];
};

/* Text can be measured from here on, and everything else done after `begin`. */
bool canvas_open(const picture_request *request, report *problems, canvas **opened);

/* These take any bytes. */
double canvas_text_width(canvas *on, const char *text, size_t bytes, int size);
void canvas_text(canvas *on, const char *text, size_t bytes, lettering style);

/* Writes out what has been finished so far. A terminal's canvas can then begin again, below. */
bool canvas_flush(canvas *on);

/* Both free the canvas. */
bool canvas_commit(canvas *on);
void canvas_abandon(canvas *on);

/* For the kinds. canvas_print takes a short text. */
void canvas_write(canvas *on, const void *bytes, size_t count);
void canvas_print(canvas *on, const char *format, ...) __attribute__((format(printf, 2, 3)));
void canvas_lacks_memory(canvas *on);
void canvas_plain_bar(canvas *on, size_t symbol, box room, double height);

/* The colours and the edge of a symbol. */
typedef struct {
    color fill, edge;
    double edge_width;
} symbol_paint;
symbol_paint canvas_symbol_paint(size_t symbol, double radius);

#endif
