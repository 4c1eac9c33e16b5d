#include "picture/png_encoder.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { DEFLATE_LEVEL = 2 };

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
    const png_picture *picture = png_get_io_ptr(png);
    picture->write(picture->context, bytes, count);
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

static bool write_file(png_structp png, png_infop info, const png_picture *picture,
                       uint32_t *pixels) {
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    const bool indexed = picture->palette != NULL;
    png_set_write_fn(png, (void *)picture, on_write, on_flush);
    /* Indices rise with the level, so their neighbours predict them and no search for matches
     * pays. In RGB, deflate finds a map's few colours again only in rows that are not filtered. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, indexed ? PNG_FILTER_PAETH : PNG_FILTER_NONE);
    png_set_compression_strategy(png, indexed ? Z_RLE : Z_DEFAULT_STRATEGY);
    png_set_compression_level(png, DEFLATE_LEVEL);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, 8,
                 indexed ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (indexed) {
        set_palette(png, info, picture->palette);
    }
    png_write_info(png, info);
    for (size_t row = 0; row < picture->height; row++) {
        picture->paint_row(picture->context, row, pixels);
        png_write_row(png, pack(pixels, picture->width, indexed));
    }
    png_write_end(png, NULL);
    return true;
}

bool png_encode(const png_picture *picture, report *problems) {
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, problems, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    uint32_t *pixels = calloc(picture->width, sizeof *pixels);
    const bool done = info != NULL && pixels != NULL ? write_file(png, info, picture, pixels)
                                                     : report_no_memory(problems);
    free(pixels);
    png_destroy_write_struct(&png, &info);
    return done;
}
