/* Writes a TIFF without compression, in strips. */
#include "base/checked.h"
#include "formats/images/image_write.h"
#include "formats/images/tiff.h"
#include "formats/images/tiff_file.h"

enum { STRIP_BYTES = 1 << 18, MOST_TAG_BYTES = 512 };

typedef struct {
    image_writer base;
    tiff_file file;
} tiff_writer;

static bool describe_page(const tiff_file *file, const image_shape *shape) {
    const size_t size = dtype_size(shape->type);
    const size_t strip_rows = size_ceil_div(STRIP_BYTES, shape->width * shape->planes * size);
    const struct {
        uint32_t tag;
        size_t value;
    } tags[] = {
        {TIFFTAG_IMAGEWIDTH, shape->width},
        {TIFFTAG_IMAGELENGTH, shape->height},
        {TIFFTAG_SAMPLESPERPIXEL, shape->planes},
        {TIFFTAG_BITSPERSAMPLE, 8 * size},
        {TIFFTAG_SAMPLEFORMAT, tiff_sample_format(shape->type)},
        {TIFFTAG_PHOTOMETRIC, shape->planes > 1 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
        {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
        {TIFFTAG_ROWSPERSTRIP, size_min(strip_rows, shape->height)},
    };
    bool well = true;
    for (size_t i = 0; well && i < sizeof tags / sizeof tags[0]; i++) {
        well = file->SetField(file->handle, tags[i].tag, (uint32_t)tags[i].value);
    }
    return well;
}

static bool put_row(image_writer *base, void *pixels, size_t row) {
    tiff_file *file = &((tiff_writer *)base)->file;
    return tiff_check(file,
                      (row > 0 || describe_page(file, &base->shape)) &&
                          file->WriteScanline(file->handle, pixels, (uint32_t)row, 0) >= 0 &&
                          (row + 1 < base->shape.height || file->WriteDirectory(file->handle)));
}

/* Each page was completed with its last row. */
static bool finish_file(writer *base) {
    tiff_file_close(&((tiff_writer *)base)->file);
    return true;
}

static void release_writer(image_writer *base) {
    tiff_file_close(&((tiff_writer *)base)->file);
}

bool tiff_writer_open(const writer *model, writer **opened) {
    tiff_writer *self = image_writer_create(model, sizeof *self, opened);
    if (self == NULL) {
        return false;
    }
    self->base.base.finish = finish_file;
    self->base.put_row = put_row;
    self->base.release = release_writer;
    self->file.limits = model->limits;
    self->file.output = model->output;
    const size_t bytes = layout_bytes(&model->layout);
    const size_t tags = size_mul(self->base.shape.pages + bytes / STRIP_BYTES, MOST_TAG_BYTES);
    const bool is_big = size_add(bytes, tags) > UINT32_MAX;
    return output_expect(model->output, bytes) &&
           output_keep_private(model->output, model->limits) &&
           tiff_file_open(&self->file, is_big ? "w8" : "w");
}
