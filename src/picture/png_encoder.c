#include "picture/png_encoder.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { DEFLATE_LEVEL = 2 };

struct png_encoder {
    png_form form;
    png_structp png;
    png_infop info;
    size_t rows_put;
};

static void on_error(png_structp png, png_const_charp cause) {
    report_record(png_get_error_ptr(png), "cannot encode the PNG: %s", cause);
    png_longjmp(png, 1);
}

/* Its warnings, in writing, only lead up to an error. */
static void on_warning(png_structp png, png_const_charp doubt) {
    (void)png;
    (void)doubt;
}

static void on_write(png_structp png, png_bytep bytes, size_t count) {
    const png_form *form = png_get_io_ptr(png);
    if (!form->write(form->context, bytes, count)) {
        png_longjmp(png, 1);
    }
}

static void on_flush(png_structp png) {
    (void)png;
}

static png_color split(color whole) {
    return (png_color){color_red(whole), color_green(whole), color_blue(whole)};
}

static void set_palette(png_structp png, png_infop info, const color *palette) {
    png_color entries[PALETTE_COLORS];
    for (size_t i = 0; i < PALETTE_COLORS; i++) {
        entries[i] = split(palette[i]);
    }
    png_set_PLTE(png, info, entries, PALETTE_COLORS);
}

/* Indices rise with the level, so their neighbours predict them and no search for matches pays. In
 * a drawing in RGB, deflate finds the few colours again only in rows that are not filtered. */
static void choose_compression(png_structp png, const png_form *form) {
    const bool indexed = form->palette != NULL;
    png_set_compression_level(png, DEFLATE_LEVEL);
    png_set_filter(png, PNG_FILTER_TYPE_BASE,
                   indexed          ? PNG_FILTER_PAETH
                   : form->is_drawn ? PNG_FILTER_NONE
                                    : PNG_FILTER_UP);
    if (indexed) {
        png_set_compression_strategy(png, Z_RLE);
    }
}

static void write_header(png_encoder *self) {
    png_form *form = &self->form;
    const int kind = form->palette != NULL ? PNG_COLOR_TYPE_PALETTE
                     : form->is_gray       ? PNG_COLOR_TYPE_GRAY
                                           : PNG_COLOR_TYPE_RGB;
    png_set_write_fn(self->png, form, on_write, on_flush);
    choose_compression(self->png, form);
    png_set_IHDR(self->png, self->info, (png_uint_32)form->width, (png_uint_32)form->height,
                 form->is_deep ? 16 : 8, kind, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    if (form->palette != NULL) {
        set_palette(self->png, self->info, form->palette);
    }
    png_write_info(self->png, self->info);
}

png_encoder *png_encoder_open(const png_form *form, report *problems) {
    png_encoder *self = calloc(1, sizeof *self);
    if (self != NULL) {
        self->form = *form;
        self->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, problems, on_error, on_warning);
        self->info = png_create_info_struct(self->png);
    }
    if (self == NULL || self->info == NULL) {
        png_encoder_close(self);
        (void)report_no_memory(problems);
        return NULL;
    }
    return self;
}

bool png_encoder_put(png_encoder *self, const void *row) {
    if (setjmp(png_jmpbuf(self->png)) != 0) {
        return false;
    }
    if (self->rows_put == 0) {
        write_header(self);
    }
    png_write_row(self->png, row);
    if (++self->rows_put == self->form.height) {
        png_write_end(self->png, NULL);
    }
    return true;
}

void png_encoder_close(png_encoder *self) {
    if (self != NULL) {
        png_destroy_write_struct(&self->png, &self->info);
        free(self);
    }
}

/* In place: the bytes written never overtake the pixels that they come from. */
static png_bytep pack(uint32_t *pixels, size_t count, bool indexed) {
    png_bytep bytes = (png_bytep)pixels;
    for (size_t i = 0; i < count; i++) {
        if (indexed) {
            bytes[i] = (png_byte)pixels[i];
        } else {
            const png_color parts = split(pixels[i]);
            memcpy(bytes + 3 * i, &parts, 3);
        }
    }
    return bytes;
}

bool png_encode_drawing(png_form form,
                        void (*paint_row)(void *context, size_t row, uint32_t *pixels),
                        report *problems) {
    form.is_drawn = true;
    png_encoder *encoder = png_encoder_open(&form, problems);
    uint32_t *pixels = calloc(form.width, sizeof *pixels);
    bool well = encoder != NULL && (pixels != NULL || report_no_memory(problems));
    for (size_t row = 0; well && row < form.height; row++) {
        paint_row(form.context, row, pixels);
        well = png_encoder_put(encoder, pack(pixels, form.width, form.palette != NULL));
    }
    free(pixels);
    png_encoder_close(encoder);
    return well;
}
