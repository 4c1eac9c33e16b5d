/* cairo, loaded when a picture needs it. It brings some twenty libraries with it, and linking them
 * would double the start-up time of every other command. */
#ifndef PICTURE_CAIRO_LIBRARY_H
#define PICTURE_CAIRO_LIBRARY_H

#include <cairo-pdf.h>
#include <cairo.h>

#include "base/report.h"

/* clang-format off */
#define CAIRO_FUNCTIONS(X) \
    X(close_path) X(create) X(destroy) X(fill) X(fill_preserve) \
    X(font_options_create) X(font_options_destroy) \
    X(font_options_set_antialias) X(font_options_set_hint_metrics) \
    X(font_options_set_hint_style) X(get_scaled_font) X(get_source) X(glyph_free) \
    X(image_surface_create) X(image_surface_get_data) X(image_surface_get_stride) X(line_to) \
    X(move_to) X(pattern_set_filter) X(pdf_surface_create_for_stream) \
    X(pdf_surface_set_metadata) X(rectangle) X(rel_move_to) X(restore) X(rotate) X(save) \
    X(scale) X(scaled_font_text_to_glyphs) X(select_font_face) X(set_font_options) \
    X(set_font_size) X(set_line_cap) X(set_line_join) X(set_line_width) X(set_source_rgba) \
    X(set_source_surface) X(show_text) X(status) X(status_to_string) X(stroke) \
    X(surface_destroy) X(surface_finish) X(surface_flush) X(surface_mark_dirty) \
    X(surface_status) X(text_extents) X(translate)
/* clang-format on */

/* Each function under its name without "cairo_". */
typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator */
#define CAIRO_MEMBER(name) __typeof__(cairo_##name) *name;
    CAIRO_FUNCTIONS(CAIRO_MEMBER)
#undef CAIRO_MEMBER
} cairo_library;

/* The library then stays loaded. */
bool cairo_library_load(cairo_library *cairo, report *problems);

/* cairo and fontconfig can crash when an allocation fails. So before each large step, this makes
 * sure that they could have `bytes` for pixels, and what they need besides. */
bool cairo_library_has_room(size_t bytes, report *problems);

#endif
