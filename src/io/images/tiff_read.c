/* Reads a TIFF one page at a time. */
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "io/arrays/payload.h"
#include "io/images/tiff_page.h"

typedef struct {
    image base;
    tiff_file file;
    tiff_page page;
    unsigned char *block;   /* a tile, or a row of a strip */
    unsigned char *widened; /* one row of that, as whole samples or a palette's colours */
} tiff_reader;

static bool is_packed(const tiff_page *page) {
    return page->bits % 8 != 0;
}

/* libtiff has made samples of 16 bits native. Others start at the highest bit of the first byte. */
static uint16_t sample_at(const unsigned char *row, size_t index, unsigned bits) {
    uint16_t whole = 0;
    if (bits == 16) {
        memcpy(&whole, row + 2 * index, sizeof whole);
        return whole;
    }
    const size_t end = (index + 1) * bits;
    uint32_t window = 0;
    for (size_t byte = index * bits / 8; 8 * byte < end; byte++) {
        window = window << 8 | row[byte];
    }
    return (uint16_t)(window >> (8 - end % 8) % 8 & ((1U << bits) - 1));
}

static bool put_row(tiff_reader *self, pixel_run run) {
    const tiff_page *page = &self->page;
    const unsigned char *stored = run.samples;
    if (page->palette[0] != NULL) {
        for (size_t i = 0; i < run.count; i++) {
            const uint16_t entry = sample_at(stored, i * run.samples_each, page->bits);
            for (size_t plane = 0; plane < COLOR_PLANES; plane++) {
                self->widened[i * COLOR_PLANES + plane] =
                    (unsigned char)(page->palette[plane][entry] >> page->palette_shift);
            }
        }
        run.samples = self->widened;
        run.samples_each = run.planes = COLOR_PLANES;
    } else if (is_packed(page)) {
        for (size_t i = 0; i < run.count * run.samples_each; i++) {
            const uint16_t value = sample_at(stored, i, page->bits);
            if (page->bits < 8) {
                self->widened[i] = (unsigned char)value;
            } else {
                memcpy(self->widened + 2 * i, &value, sizeof value);
            }
        }
        run.samples = self->widened;
    }
    return image_put(&self->base, &run);
}

/* Strips are read as tiles of one row. */
typedef struct {
    bool is_tiled;
    uint32_t width, height;
    size_t row_bytes;
} tiling;

static bool make_room(tiff_reader *self, tiling *tiles) {
    tiff_file *file = &self->file;
    *tiles = (tiling){file->IsTiled(file->handle), (uint32_t)self->page.shape.width, 1, 0};
    if (tiles->is_tiled) {
        (void)file->GetField(file->handle, TIFFTAG_TILEWIDTH, &tiles->width);
        (void)file->GetField(file->handle, TIFFTAG_TILELENGTH, &tiles->height);
    }
    tiles->row_bytes = (tiles->is_tiled ? file->TileRowSize64 : file->ScanlineSize64)(file->handle);
    const size_t block = size_mul(tiles->row_bytes, tiles->height);
    const bool widens = is_packed(&self->page) || self->page.palette[0] != NULL;
    const size_t widened = widens ? (size_t)tiles->width * self->page.samples * COLOR_PLANES : 0;
    if (!tiff_check(file, block > 0) ||
        !budget_require(file->limits, size_add(block, widened), "%s: a tile or row of its pixels",
                        file->input->file.name)) {
        return false;
    }
    self->block = calloc(size_max(block + widened, 1), 1);
    if (self->block == NULL) {
        return report_no_memory(file->limits->report);
    }
    self->widened = self->block + block;
    return true;
}

static bool read_tile(tiff_reader *self, const tiling *tiles, pixel_run run) {
    tiff_file *file = &self->file;
    const uint32_t top = (uint32_t)run.row;
    const uint16_t plane = (uint16_t)run.plane;
    bool well = tiff_check(
        file, tiles->is_tiled ? file->ReadTile(file->handle, self->block, (uint32_t)run.column, top,
                                               0, plane) >= 0
                              : file->ReadScanline(file->handle, self->block, top, plane) >= 0);
    run.count = size_min(tiles->width, self->page.shape.width - run.column);
    for (; well && run.row - top < tiles->height && run.row < self->page.shape.height; run.row++) {
        run.samples = self->block + (run.row - top) * tiles->row_bytes;
        well = put_row(self, run);
    }
    return well;
}

static bool read_page(tiff_reader *self) {
    const tiff_page *page = &self->page;
    const bool is_apart = page->has_separate_planes;
    const size_t passes = is_apart && page->palette[0] == NULL ? page->shape.planes : 1;
    pixel_run run = {.samples_each = is_apart ? 1 : page->samples,
                     .planes = is_apart ? 1 : page->shape.planes};
    tiling tiles;
    bool well = make_room(self, &tiles);
    for (; well && run.plane < passes; run.plane++) {
        for (run.row = 0; well && run.row < page->shape.height; run.row += tiles.height) {
            for (run.column = 0; well && run.column < page->shape.width;
                 run.column += tiles.width) {
                well = read_tile(self, &tiles, run);
            }
        }
    }
    free(self->block);
    self->block = NULL;
    return well;
}

/* Moves on to the next page, if there is one. */
static bool turn_page(tiff_file *file, bool *found) {
    for (*found = false; !*found && !file->LastDirectory(file->handle);) {
        if (!tiff_check(file, file->ReadDirectory(file->handle))) {
            return false;
        }
        *found = !tiff_page_is_auxiliary(file);
    }
    return true;
}

/* Describes the page where the file stands, which must be like the first. */
static bool match_page(tiff_reader *self, const image_shape *first, size_t number) {
    const image_shape *own = &self->page.shape;
    return tiff_page_describe(&self->file, &self->page) &&
           ((dtype_equal(own->type, first->type) && own->planes == first->planes &&
             own->height == first->height && own->width == first->width) ||
            input_fail(self->file.input,
                       "page %zu is %s of (%zu, %zu, %zu), but the first is %s of (%zu, %zu, %zu); "
                       "take one out, as with 'convert FILE[0] PAGE.tif'",
                       number, dtype_name(own->type), own->planes, own->height, own->width,
                       dtype_name(first->type), first->planes, first->height, first->width));
}

static bool decode_next(image *base) {
    tiff_reader *self = (tiff_reader *)base;
    bool found = false;
    return turn_page(&self->file, &found) && tiff_check(&self->file, found) &&
           match_page(self, &base->shape, base->held + 2) && read_page(self);
}

static bool go_to(tiff_reader *self, tdir_t directory) {
    tiff_file *file = &self->file;
    return tiff_check(file, file->SetDirectory(file->handle, directory)) &&
           tiff_page_describe(file, &self->page);
}

/* Past 4 GiB, ImageJ gives only the first page its tags, and counts them all in its description. */
static size_t pages_claimed(const tiff_file *file) {
    static const char key[] = "\nimages=";
    const char *text = NULL;
    if (!file->GetField(file->handle, TIFFTAG_IMAGEDESCRIPTION, &text) ||
        strncmp(text, "ImageJ=", strlen("ImageJ=")) != 0) {
        return 0;
    }
    const char *line = strstr(text, key);
    return line == NULL ? 0 : size_min(strtoul(line + strlen(key), NULL, 10), PTRDIFF_MAX);
}

static bool survey(tiff_reader *self, image_shape *shape) {
    tiff_file *file = &self->file;
    *shape = self->page.shape;
    for (bool found = true; found; shape->pages += found) {
        if (!turn_page(file, &found) || (found && !match_page(self, shape, shape->pages + 1))) {
            return false;
        }
    }
    return true;
}

/* Those pages follow the first without a gap. */
static bool open_untagged_pages(source_file *from, const tiff_reader *self, size_t pages) {
    const tiff_file *file = &self->file;
    const tiff_page *page = &self->page;
    uint16_t compression = 0;
    (void)file->GetFieldDefaulted(file->handle, TIFFTAG_COMPRESSION, &compression);
    if (compression != COMPRESSION_NONE || page->samples > 1 || is_packed(page) ||
        page->palette[0] != NULL || file->IsTiled(file->handle)) {
        return input_fail(&from->input,
                          "ImageJ counts %zu pages, but only one has tags, and such a stack is "
                          "read only if it is plain grey; save it as BigTIFF",
                          pages);
    }
    const payload data = {
        .layout = {page->shape.type, ORDER_C, 3, {pages, page->shape.height, page->shape.width}},
        .bytes = file->IsBigEndian(file->handle) ? BYTES_BIG : BYTES_LITTLE,
        .offset = file->GetStrileOffset(file->handle, 0),
        .is_member = true};
    return payload_open(from, &data);
}

static void warn_of_meaning(const tiff_page *page, const input_file *input) {
    if (page->is_negative) {
        report_warn(input->file.report, "%s: 0 is white in it, and the numbers are read as stored",
                    input->file.name);
    }
    if (page->drops_bands) {
        report_warn(input->file.report, "%s: only R, G and B are read of the %u samples in a pixel",
                    input->file.name, page->samples);
    }
}

static void release_reader(image *base) {
    tiff_file_close(&((tiff_reader *)base)->file);
}

bool tiff_open(source_file *from) {
    tiff_reader *self = image_push(from, sizeof *self);
    if (self == NULL) {
        return false;
    }
    tiff_file *file = &self->file;
    self->base.decode_next = decode_next;
    self->base.release = release_reader;
    file->limits = from->limits;
    file->input = &from->input;
    if (!input_settle(&from->input) || !tiff_file_open(file, "rm")) {
        return false;
    }
    /* A thumbnail may come first, or be all that there is. */
    bool found = !tiff_page_is_auxiliary(file);
    if (!found && !turn_page(file, &found)) {
        return false;
    }
    const tdir_t first = found ? file->CurrentDirectory(file->handle) : 0;
    image_shape shape;
    if (!go_to(self, first) || !survey(self, &shape) || !go_to(self, first) ||
        !match_page(self, &shape, 1)) {
        return false;
    }
    /* Other programs copy the description to a page that they take out, so the size must agree. */
    const size_t claimed = shape.pages == 1 ? pages_claimed(file) : 0;
    const size_t page_bytes = size_mul(size_mul(shape.height, shape.width),
                                       (size_t)self->page.samples * self->page.bits) /
                              8;
    const bool has_more = claimed > 1 && from->input.size >= size_mul(claimed, page_bytes);
    if (has_more ? !open_untagged_pages(from, self, claimed)
                 : !image_begin(&self->base, &shape) || !read_page(self)) {
        return false;
    }
    if (claimed > 1 && !has_more) {
        report_warn(
            from->limits->report,
            "%s: ImageJ counts %zu pages, but the file is too short for them, and one is read",
            from->info.name, claimed);
    }
    warn_of_meaning(&self->page, &from->input);
    if (!found) {
        report_warn(from->limits->report,
                    "%s: it has only a thumbnail among its pages, and that is read",
                    from->info.name);
    }
    return true;
}
