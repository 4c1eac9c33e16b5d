/* PNG and PDF. */
#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/text.h"
#include "picture/canvas.h"
#include "picture/line_coverage.h"
#include "picture/png_encoder.h"
#include "picture/symbol.h"
#include "picture/typeface.h"

static const double POINTS_PER_PIXEL = 0.75; /* as in SVG */

typedef struct {
    canvas base;
    typeface face;
    cairo_surface_t *surface;
    cairo_t *pen;
    int width, height;
    float *changes;       /* for line_cover */
    size_t largest_image; /* in bytes, of a PDF */
    bool indexed;         /* see mark_indices */
} cairo_canvas;

static cairo_canvas *own(canvas *on) {
    return (cairo_canvas *)on;
}

static bool open_face(canvas *on) {
    return typeface_open(&own(on)->face, on->kind == &canvas_png, on->problems);
}

static double text_width(canvas *on, const char *text, int size) {
    return typeface_width(&own(on)->face, text, size);
}

static void set_ink(const cairo_canvas *self, color ink, double opacity) {
    self->face.cairo.set_source_rgba(self->pen, color_red(ink) / 255.0, color_green(ink) / 255.0,
                                     color_blue(ink) / 255.0, opacity);
}

static void fill_box(const cairo_canvas *self, box area) {
    self->face.cairo.rectangle(self->pen, area.x, area.y, area.width, area.height);
    self->face.cairo.fill(self->pen);
}

static void rule(canvas *on, box area, color ink) {
    set_ink(own(on), ink, 1);
    fill_box(own(on), area);
}

static bool begin_page(cairo_canvas *self, int width, int height, double scale) {
    const cairo_library *cairo = &self->face.cairo;
    self->width = width;
    self->height = height;
    self->pen = cairo->create(self->surface);
    cairo->scale(self->pen, scale, scale);
    cairo->set_line_cap(self->pen, CAIRO_LINE_CAP_ROUND);
    cairo->set_line_join(self->pen, CAIRO_LINE_JOIN_BEVEL);
    typeface_select(&self->face, self->pen);
    rule(&self->base, (box){0, 0, width, height}, COLOR_PAPER);
    return cairo_library_has_room(0, self->base.problems) &&
           typeface_check(&self->face, self->pen, self->base.problems);
}

static void follow(const cairo_canvas *self, const point *points, size_t count) {
    self->face.cairo.move_to(self->pen, points[0].x, points[0].y);
    for (size_t i = count > 1; i < count; i++) {
        self->face.cairo.line_to(self->pen, points[i].x, points[i].y);
    }
}

static void stroke_path(const cairo_canvas *self, stroke style) {
    set_ink(self, style.ink, style.opacity);
    self->face.cairo.set_line_width(self->pen, style.width);
    self->face.cairo.stroke(self->pen);
}

static void draw_symbol(canvas *on, size_t symbol, point middle, double radius) {
    const cairo_canvas *self = own(on);
    const symbol_paint paint = canvas_symbol_paint(symbol, radius);
    point corners[MOST_SYMBOL_CORNERS];
    follow(self, corners, symbol_outline(symbol, middle, radius, corners));
    self->face.cairo.close_path(self->pen);
    set_ink(self, paint.fill, 1);
    self->face.cairo.fill_preserve(self->pen);
    stroke_path(self, (stroke){paint.edge, paint.edge_width, 1});
}

static bool can_set(canvas *on, const char *text) {
    return typeface_has_letters(&own(on)->face, text) && !text_needs_shaping(text);
}

static void refuse_misprint(cairo_canvas *self, const char *text) {
    const char *fault = !typeface_has_letters(&self->face, text) ? "the font lacks letters of"
                        : text_needs_shaping(text) ? "letters are set one by one from the left in"
                                                   : NULL;
    if (fault != NULL) {
        report_record(
            self->base.problems,
            "%s \"%s\"; write SVG, whose viewer sets the text, or give another --title or --labels",
            fault, text);
        self->base.failed = true;
    }
}

static void draw_text(canvas *on, const char *text, lettering style) {
    cairo_canvas *self = own(on);
    const cairo_library *cairo = &self->face.cairo;
    const double before = text_width(on, text, style.size) * (int)style.align / 2;
    refuse_misprint(self, text);
    cairo->save(self->pen);
    set_ink(self, 0, 1);
    cairo->set_font_size(self->pen, style.size);
    cairo->move_to(self->pen, style.at.x, style.at.y);
    cairo->rotate(self->pen, style.turned ? -M_PI / 2 : 0);
    cairo->rel_move_to(self->pen, -before, style.size * TYPEFACE_MIDDLE);
    cairo->show_text(self->pen, text);
    cairo->restore(self->pen);
}

static color *pixel_row(const cairo_library *cairo, cairo_surface_t *pixels, size_t row) {
    const size_t stride = (size_t)cairo->image_surface_get_stride(pixels);
    return (color *)(void *)(cairo->image_surface_get_data(pixels) + row * stride);
}

static void paint_pixels(const cairo_library *cairo, cairo_surface_t *pixels, int x, int y,
                         const raster *image,
                         void (*paint_row)(const raster *, size_t, uint32_t *)) {
    cairo->surface_flush(pixels);
    if (cairo->surface_status(pixels) == CAIRO_STATUS_SUCCESS) {
        for (size_t row = 0; row < image->height; row++) {
            paint_row(image, row, pixel_row(cairo, pixels, (size_t)y + row) + x);
        }
        cairo->surface_mark_dirty(pixels);
    }
}

static bool all_worked(const cairo_canvas *self) {
    return typeface_check(&self->face, self->face.ruler, self->base.problems) &&
           typeface_check(&self->face, self->pen, self->base.problems);
}

static void release(canvas *on) {
    cairo_canvas *self = own(on);
    if (self->pen != NULL) {
        self->face.cairo.destroy(self->pen);
        self->face.cairo.surface_destroy(self->surface);
    }
    typeface_close(&self->face);
    free(self->changes);
}

static bool png_begin(canvas *on, int width, int height) {
    own(on)->surface = own(on)->face.cairo.image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    own(on)->changes = calloc((size_t)height + 2, sizeof *own(on)->changes);
    return begin_page(own(on), width, height, 1) &&
           (own(on)->changes != NULL || report_no_memory(on->problems));
}

static void png_line(canvas *on, const point *points, size_t count, stroke style) {
    const cairo_canvas *self = own(on);
    const cairo_library *cairo = &self->face.cairo;
    const pixel_sheet sheet = {pixel_row(cairo, self->surface, 0),
                               (size_t)cairo->image_surface_get_stride(self->surface) /
                                   sizeof(color),
                               self->width, self->height, self->changes};
    cairo->surface_flush(self->surface);
    line_cover(&sheet, points, count, style);
    cairo->surface_mark_dirty(self->surface);
}

/* All that is drawn around a heat map is grey, so a pixel that is not can carry a palette's index,
 * as its blue. */
static void mark_indices(const raster *image, size_t row, uint32_t *pixels) {
    raster_index_row(image, row, pixels);
    for (size_t i = 0; i < image->width; i++) {
        pixels[i] |= 0xff0000;
    }
}

static uint8_t index_of(color pixel) {
    const bool gray = color_red(pixel) == color_green(pixel);
    return gray ? palette_nearest_gray(color_blue(pixel)) : color_blue(pixel);
}

/* A bare picture is for programs, which expect RGB and all the map's colours. */
static void png_image(canvas *on, box area, const raster *image) {
    cairo_canvas *self = own(on);
    self->indexed = !on->request->bare && image->plane_step == 0;
    paint_pixels(&self->face.cairo, self->surface, area.x, area.y, image,
                 self->indexed ? mark_indices : raster_paint_row);
}

static void png_row(void *context, size_t row, uint32_t *pixels) {
    const cairo_canvas *self = context;
    const color *drawn = pixel_row(&self->face.cairo, self->surface, row);
    for (int i = 0; i < self->width; i++) {
        pixels[i] = self->indexed ? index_of(drawn[i]) : drawn[i];
    }
}

static bool png_bytes(void *context, const void *bytes, size_t count) {
    canvas_write(context, bytes, count);
    return true; /* the canvas keeps a failure */
}

static bool png_finish(canvas *on) {
    cairo_canvas *self = own(on);
    color palette[PALETTE_COLORS];
    palette_fill(on->request->colors, palette);
    const png_form form = {.width = (size_t)self->width,
                           .height = (size_t)self->height,
                           .palette = self->indexed ? palette : NULL,
                           .write = png_bytes,
                           .context = on};
    self->face.cairo.surface_flush(self->surface);
    return all_worked(self) && png_encode_drawing(form, png_row, on->problems);
}

const canvas_kind canvas_png = {
    .bytes = sizeof(cairo_canvas),
    .open = open_face,
    .text_width = text_width,
    .can_set = can_set,
    .begin = png_begin,
    .rule = rule,
    .line = png_line,
    .symbol = draw_symbol,
    .bar = canvas_plain_bar,
    .text = draw_text,
    .image = png_image,
    .finish = png_finish,
    .release = release,
};

static cairo_status_t pdf_bytes(void *context, const unsigned char *bytes, unsigned count) {
    canvas_write(context, bytes, count);
    return CAIRO_STATUS_SUCCESS; /* the canvas keeps a failure */
}

static bool pdf_begin(canvas *on, int width, int height) {
    cairo_canvas *self = own(on);
    self->surface = self->face.cairo.pdf_surface_create_for_stream(
        pdf_bytes, on, width * POINTS_PER_PIXEL, height * POINTS_PER_PIXEL);
    self->face.cairo.pdf_surface_set_metadata(self->surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
    return begin_page(self, width, height, POINTS_PER_PIXEL);
}

/* cairo keeps all that is drawn on a page until it is finished. */
static bool page_has_room(canvas *on, size_t bytes) {
    on->failed = on->failed || !cairo_library_has_room(bytes, on->problems);
    return !on->failed;
}

static void pdf_line(canvas *on, const point *points, size_t count, stroke style) {
    if (page_has_room(on, 0)) {
        follow(own(on), points, count);
        stroke_path(own(on), style);
    }
}

static void pdf_image(canvas *on, box area, const raster *image) {
    cairo_canvas *self = own(on);
    const cairo_library *cairo = &self->face.cairo;
    const size_t bytes = image->width * image->height * sizeof(color);
    self->largest_image = size_max(self->largest_image, bytes);
    if (!page_has_room(on, 2 * bytes)) { /* the page takes a copy */
        return;
    }
    cairo_surface_t *pixels =
        cairo->image_surface_create(CAIRO_FORMAT_RGB24, (int)image->width, (int)image->height);
    paint_pixels(cairo, pixels, 0, 0, image, raster_paint_row);
    cairo->save(self->pen);
    cairo->translate(self->pen, area.x, area.y);
    cairo->scale(self->pen, area.width / (double)image->width, area.height / (double)image->height);
    cairo->set_source_surface(self->pen, pixels, 0, 0);
    cairo->pattern_set_filter(cairo->get_source(self->pen), CAIRO_FILTER_NEAREST);
    fill_box(self, (box){0, 0, (int)image->width, (int)image->height});
    cairo->restore(self->pen);
    cairo->surface_destroy(pixels);
}

static bool pdf_finish(canvas *on) {
    const cairo_canvas *self = own(on);
    const cairo_library *cairo = &self->face.cairo;
    if (!page_has_room(on, self->largest_image)) {
        return false;
    }
    cairo->surface_finish(self->surface);
    const cairo_status_t status = cairo->surface_status(self->surface);
    return all_worked(self) &&
           (status == CAIRO_STATUS_SUCCESS ||
            report_fail(on->problems, "cannot write the PDF: %s", cairo->status_to_string(status)));
}

const canvas_kind canvas_pdf = {
    .bytes = sizeof(cairo_canvas),
    .open = open_face,
    .text_width = text_width,
    .can_set = can_set,
    .begin = pdf_begin,
    .rule = rule,
    .line = pdf_line,
    .symbol = draw_symbol,
    .bar = canvas_plain_bar,
    .text = draw_text,
    .image = pdf_image,
    .finish = pdf_finish,
    .release = release,
};
