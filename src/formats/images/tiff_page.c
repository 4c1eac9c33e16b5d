#include "formats/images/tiff_page.h"

#include "base/checked.h"

static uint16_t short_tag(const tiff_file *file, uint32_t tag, uint16_t absent) {
    uint16_t value = 0;
    return file->GetFieldDefaulted(file->handle, tag, &value) ? value : absent;
}

static uint32_t long_tag(const tiff_file *file, uint32_t tag) {
    uint32_t value = 0;
    return file->GetFieldDefaulted(file->handle, tag, &value) ? value : 0;
}

bool tiff_page_is_auxiliary(const tiff_file *file) {
    return (long_tag(file, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

bool tiff_page_has_children(const tiff_file *file) {
    uint16_t count = 0;
    const uint64_t *offsets = NULL;
    return file->GetField(file->handle, TIFFTAG_SUBIFD, &count, &offsets) && count > 0;
}

static bool find_type(const tiff_file *file, tiff_page *page) {
    static const dtype types[] = {
        {SCALAR_UINT8, false},   {SCALAR_UINT16, false},  {SCALAR_UINT32, false},
        {SCALAR_UINT64, false},  {SCALAR_INT8, false},    {SCALAR_INT16, false},
        {SCALAR_INT32, false},   {SCALAR_INT64, false},   {SCALAR_FLOAT16, false},
        {SCALAR_FLOAT32, false}, {SCALAR_FLOAT64, false}, {SCALAR_FLOAT32, true},
        {SCALAR_FLOAT64, true}};
    const uint16_t format = short_tag(file, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const bool is_packed = format == SAMPLEFORMAT_UINT && page->bits < 16;
    const size_t bits = is_packed ? (page->bits + 7U) / 8 * 8 : page->bits;
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++) {
        if (tiff_sample_format(types[i]) == format && 8 * dtype_size(types[i]) == bits) {
            page->shape.type = types[i];
            return true;
        }
    }
    return input_fail(file->input,
                      "TIFF samples of %u bits and SampleFormat %u cannot be read; save them as "
                      "uint16 or float32",
                      page->bits, format);
}

/* Other extra samples are bands of their own, as in a satellite's images. So are all that are not
 * unsigned: programs call any fourth plane of an array alpha. */
static size_t samples_before_alpha(const tiff_file *file, const tiff_page *page) {
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    size_t kept = page->samples;
    if (short_tag(file, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT) == SAMPLEFORMAT_UINT) {
        (void)file->GetField(file->handle, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    }
    for (; count > 0 && kept > 1 && kinds[count - 1] != EXTRASAMPLE_UNSPECIFIED; count--) {
        kept--;
    }
    return kept;
}

/* A palette's entries have 16 bits, but some programs fill only the lower 8. */
static bool find_palette(const tiff_file *file, tiff_page *page) {
    uint16_t **colors = page->palette;
    if (page->bits > 16 || tiff_sample_format(page->shape.type) != SAMPLEFORMAT_UINT ||
        !file->GetField(file->handle, TIFFTAG_COLORMAP, &colors[0], &colors[1], &colors[2])) {
        return input_fail(file->input, "the TIFF's palette is missing or damaged");
    }
    for (size_t i = 0; i < (size_t)1 << page->bits; i++) {
        if ((colors[0][i] | colors[1][i] | colors[2][i]) > UINT8_MAX) {
            page->palette_shift = 8;
        }
    }
    page->shape.type.part = SCALAR_UINT8;
    page->shape.planes = COLOR_PLANES;
    return true;
}

static bool keep_rgb(const tiff_file *file, tiff_page *page) {
    page->shape.planes = size_max(page->shape.planes, COLOR_PLANES);
    return page->samples >= COLOR_PLANES ||
           input_fail(file->input, "the TIFF is RGB, but has only %u samples in a pixel",
                      page->samples);
}

static bool find_colors(tiff_file *file, tiff_page *page) {
    const uint16_t colors = short_tag(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    switch (colors) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_CFA:
        page->is_negative = colors == PHOTOMETRIC_MINISWHITE;
        return !page->is_negative || dtype_kind(page->shape.type) != KIND_FLOAT ||
               input_fail(file->input,
                          "0 is white in it, but floats have no value for black; to read the "
                          "stored numbers, run 'tiffset -s 262 1 COPY' on a copy");
    case PHOTOMETRIC_RGB:
        return keep_rgb(file, page);
    case PHOTOMETRIC_PALETTE:
        return find_palette(file, page);
    case PHOTOMETRIC_YCBCR:
        if (short_tag(file, TIFFTAG_COMPRESSION, 0) != COMPRESSION_JPEG ||
            page->has_separate_planes) {
            return image_refuse_colors(file->input, "YCbCr");
        }
        return tiff_check(file,
                          file->SetField(file->handle, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB)) &&
               keep_rgb(file, page);
    case PHOTOMETRIC_SEPARATED:
        return image_refuse_colors(file->input, "CMYK");
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
    case PHOTOMETRIC_ITULAB:
        return image_refuse_colors(file->input, "Lab");
    default:
        return image_refuse_colors(file->input, "LogLuv or unknown colours");
    }
}

/* Tags beyond those of the pixels, such as a description or a map's coordinates. */
static void tell_what_is_left_out(const tiff_file *file, const tiff_page *page) {
    if (page->samples > (page->palette[0] != NULL ? 1 : page->shape.planes)) {
        input_leave_out(file->input, "its alpha");
    }
    if (tiff_page_has_children(file)) {
        input_leave_out(file->input, "its other sizes");
    }
    for (int i = 0; i < file->GetTagListCount(file->handle); i++) {
        const uint32_t tag = file->GetTagListEntry(file->handle, i);
        if (tag != TIFFTAG_SOFTWARE && tag != TIFFTAG_DATETIME && tag != TIFFTAG_DOCUMENTNAME &&
            tag != TIFFTAG_WHITEPOINT && tag != TIFFTAG_PRIMARYCHROMATICITIES) {
            input_leave_out(file->input, "its tag %u", tag);
        }
    }
}

bool tiff_page_describe(tiff_file *file, tiff_page *page) {
    *page = (tiff_page){
        .shape = {.pages = 1,
                  .height = long_tag(file, TIFFTAG_IMAGELENGTH),
                  .width = long_tag(file, TIFFTAG_IMAGEWIDTH)},
        .bits = short_tag(file, TIFFTAG_BITSPERSAMPLE, 1),
        .samples = short_tag(file, TIFFTAG_SAMPLESPERPIXEL, 1),
        .has_separate_planes = short_tag(file, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE,
        .turn = orientation_of_tag(short_tag(file, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT)),
    };
    page->shape.planes = samples_before_alpha(file, page);
    if (long_tag(file, TIFFTAG_IMAGEDEPTH) > 1) {
        return input_fail(file->input,
                          "a TIFF volume with ImageDepth cannot be read; save it as pages");
    }
    if (!find_type(file, page) || !find_colors(file, page)) {
        return false;
    }
    tell_what_is_left_out(file, page);
    return true;
}
