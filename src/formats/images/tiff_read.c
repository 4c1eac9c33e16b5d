/* Reads a TIFF one page at a time. */
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "formats/arrays/payload.h"
#include "formats/images/tiff.h"
#include "formats/images/tiff_stack.h"

typedef struct {
    image base;
    tiff_file file;
    tiff_page page;
    tiff_stack stack;       /* has several pages only if they lack tags */
    size_t page_index;      /* in such a stack */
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

/* The first sample of each pixel, which is its grey. `samples` are whole and native. */
static void invert_grey(const tiff_page *page, unsigned char *samples, const pixel_run *run) {
    const size_t size = dtype_size(page->shape.type);
    unsigned char mask[sizeof(uint64_t)];
    memset(mask, UINT8_MAX, sizeof mask);
    if (page->bits < 8) {
        mask[0] = (unsigned char)((1U << page->bits) - 1);
    } else if (is_packed(page)) {
        const uint16_t top = (uint16_t)((1U << page->bits) - 1);
        memcpy(mask, &top, sizeof top);
    }
    for (size_t i = 0; i < run->count; i++) {
        for (size_t byte = 0; byte < size; byte++) {
            samples[i * run->samples_each * size + byte] ^= mask[byte];
        }
    }
}

static bool put_row(tiff_reader *self, unsigned char *stored, pixel_run run) {
    const tiff_page *page = &self->page;
    run.samples = stored;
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
    if (page->is_negative && run.plane == 0) {
        invert_grey(page, is_packed(page) ? self->widened : stored, &run);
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

/* Whether the tile or strip was never written. The old form of JPEG needs no list of them. */
static bool is_sparse(const tiff_file *file, uint32_t number) {
    uint16_t compression = 0;
    return (file->GetStrileOffset(file->handle, number) == 0 ||
            file->GetStrileByteCount(file->handle, number) == 0) &&
           file->GetFieldDefaulted(file->handle, TIFFTAG_COMPRESSION, &compression) &&
           compression != COMPRESSION_OJPEG;
}

static bool fill_block(tiff_reader *self, const tiling *tiles, const pixel_run *place) {
    tiff_file *file = &self->file;
    if (self->stack.pages > 1) {
        return tiff_stack_read_row(file, &self->page, &self->stack, self->page_index, place,
                                   self->block);
    }
    const uint32_t left = (uint32_t)place->column;
    const uint32_t top = (uint32_t)place->row;
    const uint16_t plane = (uint16_t)place->plane;
    const uint32_t number = tiles->is_tiled ? file->ComputeTile(file->handle, left, top, 0, plane)
                                            : file->ComputeStrip(file->handle, top, plane);
    if (is_sparse(file, number)) {
        memset(self->block, 0, tiles->row_bytes * tiles->height);
        return tiff_check(file, file->complaint[0] == '\0');
    }
    return tiff_check(
        file, tiles->is_tiled ? file->ReadTile(file->handle, self->block, left, top, 0, plane) >= 0
                              : file->ReadScanline(file->handle, self->block, top, plane) >= 0);
}

static bool read_tile(tiff_reader *self, const tiling *tiles, pixel_run run) {
    const size_t top = run.row;
    bool well = fill_block(self, tiles, &run);
    run.count = size_min(tiles->width, self->page.shape.width - run.column);
    for (; well && run.row - top < tiles->height && run.row < self->page.shape.height; run.row++) {
        well = put_row(self, self->block + (run.row - top) * tiles->row_bytes, run);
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
    return well && image_orient(&self->base, page->turn);
}

/* Moves on to the next page, if there is one. */
static bool turn_page(tiff_file *file, bool *found) {
    for (*found = false; !*found && !file->LastDirectory(file->handle);) {
        if (!tiff_check(file, file->ReadDirectory(file->handle))) {
            return false;
        }
        *found = !tiff_page_is_auxiliary(file);
        if (!*found) {
            input_leave_out(file->input, "its thumbnails or masks");
        }
    }
    return true;
}

/* Describes the page where the file stands, which must be like the first. */
static bool match_page(tiff_reader *self, const image_shape *first, size_t number) {
    const image_shape *own = &self->page.shape;
    const bool was_transposed = self->page.turn.transposes;
    return tiff_page_describe(&self->file, &self->page) &&
           (self->page.turn.transposes == was_transposed || own->height == own->width ||
            input_fail(self->file.input,
                       "page %zu is turned on its side against the first; take one out, as with "
                       "'convert FILE[0] PAGE.tif'",
                       number)) &&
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
    if (self->stack.pages > 1) {
        self->page_index++;
        return read_page(self);
    }
    bool found = false;
    return turn_page(&self->file, &found) && tiff_check(&self->file, found) &&
           match_page(self, &base->shape, base->held + 2) && read_page(self);
}

static bool go_to(tiff_reader *self, tdir_t directory) {
    tiff_file *file = &self->file;
    return tiff_check(file, file->SetDirectory(file->handle, directory)) &&
           tiff_page_describe(file, &self->page);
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

/* Such pages need no decoding, so all threads can read them at once. */
static bool is_plain_grey(const tiff_page *page) {
    return page->samples == 1 && !is_packed(page) && page->palette[0] == NULL &&
           !page->is_negative && !page->turn.reverses_rows && !page->turn.reverses_columns &&
           !page->turn.transposes;
}

static bool open_pages(opened_file *from, tiff_reader *self, image_shape shape) {
    const tiff_stack *stack = &self->stack;
    if (shape.pages == 1) {
        if (!tiff_stack_find(&self->file, &self->page, &self->stack)) {
            return false;
        }
        shape.pages = stack->pages;
    }
    if (stack->pages > 1 && is_plain_grey(&self->page)) {
        const payload data = {
            .layout = {shape.type, ORDER_C, 3, {shape.pages, shape.height, shape.width}},
            .bytes = stack->bytes,
            .offset = stack->offset,
            .is_member = true};
        return payload_open(from, &data);
    }
    return image_begin(&self->base, &shape) && read_page(self);
}

static void release_reader(image *base) {
    tiff_file_close(&((tiff_reader *)base)->file);
}

bool tiff_open(opened_file *from) {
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
    if (first > 0) {
        input_leave_out(&from->input, "its thumbnail");
    }
    if (!go_to(self, first)) {
        return false;
    }
    if (!found && (tiff_page_has_children(file) || !file->LastDirectory(file->handle))) {
        return input_fail(&from->input,
                          "its pages are only previews, as in a camera's raw file; save the full "
                          "image as a plain TIFF");
    }
    image_shape shape;
    return survey(self, &shape) && go_to(self, first) && match_page(self, &shape, 1) &&
           open_pages(from, self, shape);
}
