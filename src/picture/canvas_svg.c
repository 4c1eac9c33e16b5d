/* SVG. cairo's own turns text into outlines, which can be neither selected nor edited. */
#include <math.h>
#include <string.h>

#include "picture/canvas.h"
#include "picture/png_encoder.h"
#include "picture/symbol.h"
#include "picture/typeface.h"

typedef struct {
    canvas base;
    typeface face;
    const raster *image; /* the one being embedded */
    uint32_t bits;       /* its bytes that wait for a full group of base64 */
    unsigned waiting;
} svg_canvas;

static svg_canvas *own(canvas *on) {
    return (svg_canvas *)on;
}

static bool open_face(canvas *on) {
    return typeface_open(&own(on)->face, false, on->problems);
}

static double text_width(canvas *on, const char *text, int size) {
    return typeface_width(&own(on)->face, text, size);
}

static void print_box(canvas *on, const char *element, box area) {
    canvas_print(on, "<%s x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"", element, area.x, area.y,
                 area.width, area.height);
}

static void rule(canvas *on, box area, color ink) {
    print_box(on, "rect", area);
    canvas_print(on, " fill=\"#%06x\"/>\n", ink);
}

static bool begin(canvas *on, int width, int height) {
    canvas_print(on,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                 "<svg xmlns=\"http://www.w3.org/2000/svg\" "
                 "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%d\" height=\"%d\" "
                 "viewBox=\"0 0 %d %d\" font-family=\"" TYPEFACE_FAMILY ", sans-serif\">\n",
                 width, height, width, height);
    rule(on, (box){0, 0, width, height}, COLOR_PAPER);
    return true;
}

/* In hundredths of a pixel, as whole numbers, which are several times as quick to print. */
static void print_path(canvas *on, const point *points, size_t count) {
    canvas_print(on, " d=\"");
    for (size_t i = 0; i < count + (count == 1); i++) {
        const long x = lround(fmax(points[i % count].x, 0) * 100);
        const long y = lround(fmax(points[i % count].y, 0) * 100);
        canvas_print(on, "%c%ld.%02ld %ld.%02ld", i == 0 ? 'M' : 'L', x / 100, x % 100, y / 100,
                     y % 100);
    }
}

static void line(canvas *on, const point *points, size_t count, stroke style) {
    canvas_print(on,
                 "<path fill=\"none\" stroke=\"#%06x\" stroke-width=\"%.2f\" "
                 "stroke-opacity=\"%.2f\" stroke-linecap=\"round\" stroke-linejoin=\"bevel\"",
                 style.ink, style.width, style.opacity);
    print_path(on, points, count);
    canvas_print(on, "\"/>\n");
}

static void draw_symbol(canvas *on, size_t symbol, point middle, double radius) {
    const symbol_paint paint = canvas_symbol_paint(symbol, radius);
    point corners[MOST_SYMBOL_CORNERS];
    canvas_print(on,
                 "<path fill=\"#%06x\" stroke=\"#%06x\" stroke-width=\"%.2f\" "
                 "stroke-linejoin=\"bevel\"",
                 paint.fill, paint.edge, paint.edge_width);
    print_path(on, corners, symbol_outline(symbol, middle, radius, corners));
    canvas_print(on, "Z\"/>\n");
}

static void draw_text(canvas *on, const char *text, lettering style) {
    static const char *const anchors[] = {"start", "middle", "end"};
    canvas_print(on, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%d\" text-anchor=\"%s\"", style.at.x,
                 style.at.y + style.size * TYPEFACE_MIDDLE, style.size, anchors[style.align]);
    if (style.turned) {
        canvas_print(on, " transform=\"rotate(-90 %.1f %.1f)\"", style.at.x, style.at.y);
    }
    canvas_print(on, " xml:space=\"preserve\">");
    for (const char *c = text; *c != '\0'; c++) {
        const char *entity = *c == '<' ? "&lt;" : *c == '>' ? "&gt;" : *c == '&' ? "&amp;" : NULL;
        canvas_write(on, entity != NULL ? entity : c, entity != NULL ? strlen(entity) : 1);
    }
    canvas_print(on, "</text>\n");
}

static void write_base64_group(svg_canvas *self) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint32_t bits = self->bits << 8 * (3 - self->waiting);
    char group[] = "====";
    for (unsigned i = 0; i <= self->waiting; i++) {
        group[i] = digits[bits >> (18 - 6 * i) & 63];
    }
    canvas_write(&self->base, group, 4);
    self->waiting = 0;
}

static bool embed_bytes(void *context, const void *bytes, size_t count) {
    svg_canvas *self = context;
    for (size_t i = 0; i < count; i++) {
        self->bits = self->bits << 8 | ((const uint8_t *)bytes)[i];
        if (++self->waiting == 3) {
            write_base64_group(self);
        }
    }
    return true; /* the canvas keeps a failure */
}

static void embed_row(void *context, size_t row, uint32_t *pixels) {
    const svg_canvas *self = context;
    (self->image->plane_step != 0 ? raster_paint_row : raster_index_row)(self->image, row, pixels);
}

static void draw_image(canvas *on, box area, const raster *image) {
    svg_canvas *self = own(on);
    color palette[PALETTE_COLORS];
    palette_fill(image->colors, palette);
    const png_form form = {.width = image->width,
                           .height = image->height,
                           .palette = image->plane_step != 0 ? NULL : palette,
                           .write = embed_bytes,
                           .context = self};
    self->image = image;
    print_box(on, "image", area);
    canvas_print(on, " preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" "
                     "style=\"image-rendering:pixelated\" "
                     "xlink:href=\"data:image/png;base64,");
    if (!png_encode_drawing(form, embed_row, on->problems)) {
        on->failed = true;
    }
    if (self->waiting > 0) {
        write_base64_group(self);
    }
    canvas_print(on, "\"/>\n");
}

static bool finish(canvas *on) {
    canvas_print(on, "</svg>\n");
    return typeface_check(&own(on)->face, own(on)->face.ruler, on->problems);
}

static void release(canvas *on) {
    typeface_close(&own(on)->face);
}

const canvas_kind canvas_svg = {
    .bytes = sizeof(svg_canvas),
    .open = open_face,
    .text_width = text_width,
    .begin = begin,
    .rule = rule,
    .line = line,
    .symbol = draw_symbol,
    .bar = canvas_plain_bar,
    .text = draw_text,
    .image = draw_image,
    .finish = finish,
    .release = release,
};
