#include "picture/png_encoder.h"

#include <png.h>
#include <stdlib.h>

/* A colour map has few colours, which deflate finds again only in rows that are not filtered. */
enum { DEFLATE_LEVEL = 3 };

static void on_error(png_structp png, png_const_charp cause) {
    report_record(png_get_error_ptr(png), "cannot encode the PNG: %s", cause);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp doubt) {
    report_warn(png_get_error_ptr(png), "PNG: %s", doubt);
}

static void on_write(png_structp png, png_bytep bytes, size_t count) {
    const png_picture *picture = png_get_io_ptr(png);
    picture->write(picture->context, bytes, count);
}

static void on_flush(png_structp png) {
    (void)png;
}

static void write_rows(png_structp png, const png_picture *picture, color *colors) {
    png_bytep packed = (png_bytep)colors; /* three bytes never overtake the four they come from */
    for (size_t row = 0; row < picture->height; row++) {
        picture->paint_row(picture->context, row, colors);
        for (size_t i = 0; i < picture->width; i++) {
            const color pixel = colors[i];
            packed[3 * i] = color_red(pixel);
            packed[3 * i + 1] = color_green(pixel);
            packed[3 * i + 2] = color_blue(pixel);
        }
        png_write_row(png, packed);
    }
}

static bool write_file(png_structp png, png_infop info, const png_picture *picture, color *colors) {
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    png_set_write_fn(png, (void *)picture, on_write, on_flush);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_set_compression_level(png, DEFLATE_LEVEL);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    write_rows(png, picture, colors);
    png_write_end(png, NULL);
    return true;
}

bool png_encode(const png_picture *picture, report *problems) {
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, problems, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    color *colors = calloc(picture->width, sizeof *colors);
    const bool done = info != NULL && colors != NULL ? write_file(png, info, picture, colors)
                                                     : report_no_memory(problems);
    free(colors);
    png_destroy_write_struct(&png, &info);
    return done;
}
