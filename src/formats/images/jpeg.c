/* JPEG, through libjpeg. */
#include "formats/catalog.h"
#include "formats/optional.h"

#ifdef WITHOUT_JPEG

static bool open_jpeg(opened_file *from) {
    return optional_load(LIBRARY_JPEG, NULL, NULL, from->tensor->name, from->limits->report);
}

#else

#include <setjmp.h>
#include <stdio.h> /* for jpeglib.h */
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#include <jpeglib.h>
#include <jerror.h>
/* clang-format on */

#include "base/budget.h"
#include "base/checked.h"
#include "formats/images/orientation.h"

/* Encoders make about ten scans, and each costs a pass over the image, however few its bytes. */
enum { MOST_SCANS = 500 };

enum { EXIF_MARKER = JPEG_APP0 + 1, MOST_MARKER_BYTES = 0xFFFF };

/* clang-format off */
#define JPEG_FUNCTIONS(X) \
    X(CreateDecompress) X(destroy_decompress) X(has_multiple_scans) X(read_header) \
    X(read_scanlines) X(resync_to_restart) X(save_markers) X(start_decompress) X(std_error)
/* clang-format on */

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator */
#define MEMBER(name) __typeof__(jpeg_##name) *name;
    JPEG_FUNCTIONS(MEMBER)
} jpeg_library;

#define SYMBOL(name) {"jpeg_" #name, offsetof(jpeg_library, name)},
static const loaded_symbol symbols[] = {JPEG_FUNCTIONS(SYMBOL){NULL, 0}};

typedef struct {
    image base;
    jpeg_library jpeg;
    struct jpeg_decompress_struct decoder;
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr progress;
    jmp_buf failure;
    size_t position;
    JSAMPROW pixels;
    JOCTET bytes[CHUNK_BYTES];
} jpeg_reader;

static _Noreturn void give_up(jpeg_reader *self, const char *cause) {
    input_record(self->base.base.input, "the JPEG cannot be read: %s", cause);
    longjmp(self->failure, 1);
}

static void on_error(j_common_ptr decoder) {
    char cause[JMSG_LENGTH_MAX];
    decoder->err->format_message(decoder, cause);
    give_up(decoder->client_data, cause);
}

/* After most of its warnings, libjpeg would make pixels up. */
static void on_message(j_common_ptr decoder, int level) {
    const int code = decoder->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_NOT_SEQUENTIAL) {
        on_error(decoder);
    }
}

static void count_scans(j_common_ptr decoder) {
    jpeg_reader *self = decoder->client_data;
    if (self->decoder.input_scan_number > MOST_SCANS) {
        give_up(self, "it has too many scans");
    }
}

static void do_nothing(j_decompress_ptr decoder) {
    (void)decoder;
}

static boolean refill(j_decompress_ptr decoder) {
    jpeg_reader *self = decoder->client_data;
    size_t got = 0;
    if (!input_read(self->base.base.input, self->bytes, self->position, sizeof self->bytes, &got) ||
        got == 0) {
        give_up(self, "it is cut short");
    }
    self->position += got;
    self->source.next_input_byte = self->bytes;
    self->source.bytes_in_buffer = got;
    return TRUE;
}

static void skip(j_decompress_ptr decoder, long count) {
    jpeg_reader *self = decoder->client_data;
    const size_t wanted = count > 0 ? (size_t)count : 0;
    const size_t at_hand = size_min(wanted, self->source.bytes_in_buffer);
    self->source.next_input_byte += at_hand;
    self->source.bytes_in_buffer -= at_hand;
    self->position += wanted - at_hand;
}

static bool read_pixels(jpeg_reader *self) {
    const input_file *input = self->base.base.input;
    j_decompress_ptr decoder = &self->decoder;
    if (decoder->out_color_space != JCS_GRAYSCALE && decoder->out_color_space != JCS_RGB) {
        return image_refuse_colors(input, decoder->out_color_space == JCS_CMYK ? "CMYK"
                                                                               : "unknown colours");
    }
    const image_shape shape = {{SCALAR_UINT8, false},
                               1,
                               (size_t)decoder->num_components,
                               decoder->image_height,
                               decoder->image_width};
    if ((self->jpeg.has_multiple_scans(decoder) &&
         !budget_require(input->limits, shape.planes * shape.height * shape.width * sizeof(JCOEF),
                         "%s: a progressive JPEG of this size", input->file.name)) ||
        !image_begin(&self->base, &shape)) {
        return false;
    }
    self->pixels = stream_chunk(input->limits, shape.planes * shape.width);
    pixel_run run = {.samples = self->pixels,
                     .count = shape.width,
                     .samples_each = shape.planes,
                     .planes = shape.planes};
    bool well = self->pixels != NULL;
    (void)self->jpeg.start_decompress(decoder);
    for (; well && run.row < shape.height; run.row++) {
        (void)self->jpeg.read_scanlines(decoder, &self->pixels, 1);
        well = image_put(&self->base, &run);
    }
    return well;
}

/* XMP uses the same marker. */
static orientation find_orientation(const jpeg_reader *self) {
    for (jpeg_saved_marker_ptr own = self->decoder.marker_list; own != NULL; own = own->next) {
        if (own->data_length >= sizeof "Exif" && memcmp(own->data, "Exif", sizeof "Exif") == 0) {
            return orientation_in_exif(own->data, own->data_length);
        }
    }
    return (orientation){0};
}

static bool read_file(jpeg_reader *self) {
    if (setjmp(self->failure) != 0) {
        return false;
    }
    self->jpeg.CreateDecompress(&self->decoder, JPEG_LIB_VERSION, sizeof self->decoder);
    self->decoder.src = &self->source;
    self->decoder.progress = &self->progress;
    self->jpeg.save_markers(&self->decoder, EXIF_MARKER, MOST_MARKER_BYTES);
    (void)self->jpeg.read_header(&self->decoder, TRUE);
    if (self->decoder.marker_list != NULL) {
        input_leave_out(self->base.base.input, "its Exif or XMP data");
    }
    return read_pixels(self) && image_orient(&self->base, find_orientation(self));
}

static bool open_jpeg(opened_file *from) {
    jpeg_reader *self = image_push(from, sizeof *self);
    /* A pipe is taken whole, since what follows the pixels would stop its writer. */
    if (self == NULL ||
        !optional_load(LIBRARY_JPEG, symbols, &self->jpeg, from->tensor->name,
                       from->limits->report) ||
        !input_settle(&from->input)) {
        return false;
    }
    self->decoder.client_data = self;
    self->decoder.err = self->jpeg.std_error(&self->errors);
    self->errors.error_exit = on_error;
    self->errors.emit_message = on_message;
    self->progress.progress_monitor = count_scans;
    self->source = (struct jpeg_source_mgr){.init_source = do_nothing,
                                            .fill_input_buffer = refill,
                                            .skip_input_data = skip,
                                            .resync_to_restart = self->jpeg.resync_to_restart,
                                            .term_source = do_nothing};
    const bool well = read_file(self);
    self->jpeg.destroy_decompress(&self->decoder);
    free(self->pixels);
    return well;
}

#endif

const file_format jpeg_format = {
    .name = "jpeg",
    .extensions = "jpg jpeg",
    .family = FAMILY_IMAGE,
    .has_shape = true,
    SIGNATURES(BYTES("\xff\xd8\xff")),
    .open = open_jpeg,
};
