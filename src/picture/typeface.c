#include "picture/typeface.h"

bool typeface_open(typeface *face, bool on_pixels, report *problems) {
    if (!cairo_library_load(&face->cairo, problems)) {
        return false;
    }
    cairo_surface_t *nothing = face->cairo.image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    face->on_pixels = on_pixels;
    face->ruler = face->cairo.create(nothing);
    face->cairo.surface_destroy(nothing);
    typeface_select(face, face->ruler);
    return typeface_check(face, face->ruler, problems);
}

void typeface_close(typeface *face) {
    if (face->ruler != NULL) {
        face->cairo.destroy(face->ruler);
    }
}

/* Every option is set, so that the desktop's settings do not reach the picture. */
void typeface_select(const typeface *face, cairo_t *pen) {
    const cairo_library *cairo = &face->cairo;
    cairo_font_options_t *options = cairo->font_options_create();
    cairo->font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo->font_options_set_hint_style(options, face->on_pixels ? CAIRO_HINT_STYLE_SLIGHT
                                                                : CAIRO_HINT_STYLE_NONE);
    cairo->font_options_set_hint_metrics(options, face->on_pixels ? CAIRO_HINT_METRICS_ON
                                                                  : CAIRO_HINT_METRICS_OFF);
    cairo->set_font_options(pen, options);
    cairo->font_options_destroy(options);
    cairo->select_font_face(pen, TYPEFACE_FAMILY, CAIRO_FONT_SLANT_NORMAL,
                            CAIRO_FONT_WEIGHT_NORMAL);
}

double typeface_width(const typeface *face, const char *text, int size) {
    cairo_text_extents_t extents;
    face->cairo.set_font_size(face->ruler, size);
    face->cairo.text_extents(face->ruler, text, &extents);
    return extents.x_advance;
}

bool typeface_has_letters(const typeface *face, const char *text) {
    const cairo_library *cairo = &face->cairo;
    cairo_glyph_t *glyphs = NULL;
    int count = 0;
    bool all = true;
    if (cairo->scaled_font_text_to_glyphs(cairo->get_scaled_font(face->ruler), 0, 0, text, -1,
                                          &glyphs, &count, NULL, NULL,
                                          NULL) == CAIRO_STATUS_SUCCESS) {
        for (int i = 0; i < count; i++) {
            all = all && glyphs[i].index != 0;
        }
        cairo->glyph_free(glyphs);
    }
    return all;
}

bool typeface_check(const typeface *face, cairo_t *pen, report *problems) {
    const cairo_status_t status = face->cairo.status(pen);
    return status == CAIRO_STATUS_SUCCESS || report_fail(problems, "cannot draw the picture: %s",
                                                         face->cairo.status_to_string(status));
}
