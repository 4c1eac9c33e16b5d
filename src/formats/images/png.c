/* PNG, through libpng. */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/files/bytes.h"
#include "formats/catalog.h"
#include "formats/images/image_write.h"
#include "formats/images/orientation.h"
#include "picture/png_encoder.h"
#include "tensor/convert.h"

/* Its warnings are about chunks that do not change the stored numbers. */
static void ignore_warning(png_structp png, png_const_charp doubt) {
    (void)png;
    (void)doubt;
}

typedef struct {
    image base;
    png_structp png;
    png_infop info;
    size_t position;
    png_bytep pixels;
    orientation turn;
} png_reader;

static void on_read_error(png_structp png, png_const_charp cause) {
    input_record(png_get_error_ptr(png), "the PNG cannot be read: %s", cause);
    png_longjmp(png, 1);
}

static void on_read(png_structp png, png_bytep bytes, size_t count) {
    png_reader *self = png_get_io_ptr(png);
    size_t got = 0;
    if (!input_read(self->base.base.input, bytes, self->position, count, &got) || got < count) {
        png_error(png, "it is cut short");
    }
    self->position += count;
}

static bool is_chunk(png_const_unknown_chunkp chunk, const char *name) {
    return memcmp(chunk->name, name, 4) == 0;
}

static int on_unknown_chunk(png_structp png, png_unknown_chunkp chunk) {
    png_reader *self = png_get_user_chunk_ptr(png);
    const input_file *input = self->base.base.input;
    if (is_chunk(chunk, "fdAT")) {
        input_record(input, "an animated PNG cannot be read; take its frames out, as with "
                            "'ffmpeg -i FILE %%d.png'");
        return -1;
    }
    if (is_chunk(chunk, "eXIf")) {
        self->turn = orientation_in_exif(chunk->data, chunk->size);
    }
    if (is_chunk(chunk, "eXIf") || is_chunk(chunk, "tEXt") || is_chunk(chunk, "zTXt") ||
        is_chunk(chunk, "iTXt") || is_chunk(chunk, "iCCP")) {
        input_leave_out(input, "its %.4s chunk", (const char *)chunk->name);
    }
    const bool is_ancillary = (chunk->name[0] & 0x20) != 0;
    return is_ancillary;
}

static void release_reader(image *base) {
    png_reader *self = (png_reader *)base;
    png_destroy_read_struct(&self->png, &self->info, NULL);
    free(self->pixels);
}

static bool read_header(png_reader *self) {
    png_structp png = self->png;
    png_infop info = self->info;
    const input_file *input = self->base.base.input;
    png_set_read_fn(png, self, on_read);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_read_user_chunk_fn(png, self, on_unknown_chunk);
    png_read_info(png, info);
    const size_t height = png_get_image_height(png, info);
    if (size_mul(png_get_rowbytes(png, info), height) > size_mul(input->size, MOST_DEFLATION)) {
        png_error(png, "it is cut short: it cannot hold as many pixels as it claims");
    }
    const png_byte kind = png_get_color_type(png, info);
    const bool is_deep = png_get_bit_depth(png, info) == 16;
    if ((kind & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0) {
        input_leave_out(input, "its alpha");
    }
    if (kind == PNG_COLOR_TYPE_PALETTE) {
        png_set_palette_to_rgb(png);
    }
    png_set_packing(png);
    if (is_deep && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
        png_set_swap(png);
    }
    png_read_update_info(png, info);
    self->pixels = stream_chunk(input->limits, png_get_rowbytes(png, info));
    const image_shape shape = {{is_deep ? SCALAR_UINT16 : SCALAR_UINT8, false},
                               1,
                               (kind & PNG_COLOR_MASK_COLOR) != 0 ? COLOR_PLANES : 1,
                               height,
                               png_get_image_width(png, info)};
    return self->pixels != NULL && image_begin(&self->base, &shape);
}

/* Each pass of an interlaced image is a small image of its own. */
static bool read_pixels(png_reader *self) {
    const image_shape *shape = &self->base.shape;
    const bool is_interlaced = png_get_interlace_type(self->png, self->info) != PNG_INTERLACE_NONE;
    pixel_run run = {.samples = self->pixels,
                     .samples_each = png_get_channels(self->png, self->info),
                     .planes = shape->planes};
    for (int pass = 0; pass < (is_interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++) {
        const size_t row_step = is_interlaced ? (size_t)PNG_PASS_ROW_OFFSET(pass) : 1;
        run.skipped = is_interlaced ? (size_t)PNG_PASS_COL_OFFSET(pass) - 1 : 0;
        run.column = (size_t)PNG_PASS_START_COL(pass);
        run.count =
            size_ceil_div(shape->width - size_min(shape->width, run.column), run.skipped + 1);
        for (run.row = (size_t)PNG_PASS_START_ROW(pass); run.count > 0 && run.row < shape->height;
             run.row += row_step) {
            png_read_row(self->png, self->pixels, NULL);
            if (!image_put(&self->base, &run)) {
                return false;
            }
        }
    }
    png_read_end(self->png, self->info);
    if (self->position < self->base.base.input->size) {
        input_leave_out(self->base.base.input, "the data after its image");
    }
    return image_orient(&self->base, self->turn);
}

static bool read_file(png_reader *self) {
    if (setjmp(png_jmpbuf(self->png)) != 0) {
        return false;
    }
    return read_header(self) && read_pixels(self);
}

static bool open_png(opened_file *from) {
    png_reader *self = image_push(from, sizeof *self);
    if (self == NULL || !input_settle(&from->input)) {
        return false;
    }
    self->base.release = release_reader;
    self->png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &from->input, on_read_error, ignore_warning);
    self->info = png_create_info_struct(self->png);
    return self->info == NULL ? report_no_memory(from->limits->report) : read_file(self);
}

typedef struct {
    image_writer base;
    png_encoder *encoder;
} png_writer;

static bool write_bytes(void *output, const void *bytes, size_t count) {
    return output_write(output, bytes, count);
}

static bool put_row(image_writer *base, void *pixels, size_t row) {
    (void)row;
    convert_byte_order(base->shape.type, BYTES_BIG, pixels, base->shape.width * base->shape.planes);
    return png_encoder_put(((png_writer *)base)->encoder, pixels);
}

/* The file was completed with its last row. */
static bool finish_file(writer *base) {
    (void)base;
    return true;
}

static void release_writer(image_writer *base) {
    png_encoder_close(((png_writer *)base)->encoder);
}

static bool open_writer(const writer *model, writer **opened) {
    png_writer *self = image_writer_create(model, sizeof *self, opened);
    if (self == NULL) {
        return false;
    }
    self->base.base.finish = finish_file;
    self->base.put_row = put_row;
    self->base.release = release_writer;
    const image_shape *shape = &self->base.shape;
    const png_form form = {.width = shape->width,
                           .height = shape->height,
                           .is_gray = shape->planes == 1,
                           .is_deep = dtype_size(shape->type) > 1,
                           .write = write_bytes,
                           .context = model->output};
    self->encoder = png_encoder_open(&form, model->limits->report);
    /* Its pixels may yet be refused, and then a pipe gets none. */
    return self->encoder != NULL && output_keep_private(model->output, model->limits);
}

static bool plan_png(const char *name, const layout *delivered, report *problems, sink_plan *plan) {
    /* libpng reads no longer side by default. */
    static const image_limits limits = {"PNG holds (height, width) or (3, height, width)", 1000000,
                                        false};
    sink_request *request = &plan->request;
    const dtype result = sink_plan_result_type(request, delivered->type);
    const bool is_deep = (request->has_type ? request->type : result).part == SCALAR_UINT16;
    plan->written = (dtype){is_deep ? SCALAR_UINT16 : SCALAR_UINT8, false};
    request->is_cast = false;
    if (request->has_type && request->type.part != SCALAR_UINT8 &&
        request->type.part != SCALAR_UINT16) {
        return report_fail(problems,
                           "%s: --dtype %s: PNG holds uint8 or uint16; write TIFF for other types",
                           name, dtype_name(request->type));
    }
    return image_check_shape(&limits, name, delivered, problems, plan) &&
           (!result.is_complex ||
            report_fail(problems,
                        "%s: the result is complex, and PNG would drop its imaginary part; choose "
                        "one with --part, or another format with --to",
                        name));
}

const file_format png_format = {
    .name = "png",
    .extensions = "png",
    .family = FAMILY_PICTURE | FAMILY_IMAGE,
    .has_shape = true,
    .has_levels = true,
    SIGNATURES(BYTES("\x89PNG")),
    .open = open_png,
    .plan = plan_png,
    .create = open_writer,
};
