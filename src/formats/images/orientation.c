#include "formats/images/orientation.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "tensor/copy.h"

enum { ORIENTATION_TAG = 274, TYPE_SHORT = 3, TYPE_LONG = 4, ENTRY_BYTES = 12 };

/* A page may be larger than memory, so it is turned in square tiles. With a side that is no power
 * of two, a tile's columns spread over the cache. */
enum { TILE_SIDE = 136 };

orientation orientation_of_tag(unsigned value) {
    return (orientation){.reverses_rows = value == 3 || value == 4 || value == 6 || value == 7,
                         .reverses_columns = value == 2 || value == 3 || value == 7 || value == 8,
                         .transposes = value >= 5 && value <= 8};
}

/* Exif data is laid out as a TIFF file is. A number past its end is 0. */
static uint32_t exif_number(const unsigned char *bytes, size_t size, size_t offset, size_t width) {
    uint32_t value = 0;
    for (size_t i = 0; size_add(offset, width) <= size && i < width; i++) {
        value = value << 8 | bytes[offset + (bytes[0] == 'M' ? i : width - 1 - i)];
    }
    return value;
}

orientation orientation_in_exif(const unsigned char *bytes, size_t size) {
    static const char mark[] = "Exif\0";
    if (size >= sizeof mark && memcmp(bytes, mark, sizeof mark) == 0) {
        bytes += sizeof mark;
        size -= sizeof mark;
    }
    if (size < 4 || (memcmp(bytes, "II*\0", 4) != 0 && memcmp(bytes, "MM\0*", 4) != 0)) {
        return (orientation){0};
    }
    const size_t directory = exif_number(bytes, size, 4, 4);
    const size_t count = exif_number(bytes, size, directory, 2);
    for (size_t i = 0; i < count; i++) {
        const size_t entry = directory + 2 + i * ENTRY_BYTES;
        const uint32_t type = exif_number(bytes, size, entry + 2, 2);
        if (exif_number(bytes, size, entry, 2) == ORIENTATION_TAG &&
            (type == TYPE_SHORT || type == TYPE_LONG)) {
            return orientation_of_tag(
                exif_number(bytes, size, entry + 8, type == TYPE_SHORT ? 2 : 4));
        }
    }
    return (orientation){0};
}

typedef struct {
    const image *from;
    orientation turn;
    spool *turned;
    char *stored, *shown; /* a tile each */
} turning;

/* A tile of the stored page. */
typedef struct {
    size_t plane, top, left, height, width;
} tile;

/* Where a run of `count` places that starts at `first` starts on an axis that may be reversed. */
static size_t reversed_start(bool is_reversed, size_t first, size_t count, size_t length) {
    return is_reversed ? length - first - count : first;
}

static bool turn_tile(const turning *job, const tile *own) {
    const image_shape *shape = &job->from->shape;
    const orientation turn = job->turn;
    const size_t size = dtype_size(shape->type);
    const size_t plane_start = own->plane * shape->height * shape->width;
    for (size_t row = 0; row < own->height; row++) {
        const size_t place = reversed_start(turn.reverses_rows, row, 1, own->height);
        if (!spool_read_at(job->from->page, job->stored + place * own->width * size,
                           (plane_start + (own->top + row) * shape->width + own->left) * size,
                           own->width * size)) {
            return false;
        }
    }
    for (size_t column = 0; column < own->width; column++) {
        const size_t place = reversed_start(turn.reverses_columns, column, 1, own->width);
        copy_spaced(job->shown + place * (turn.transposes ? own->height : 1) * size,
                    turn.transposes ? 1 : own->width, job->stored + column * size, own->width,
                    own->height, size);
    }
    const size_t top = reversed_start(turn.reverses_rows, own->top, own->height, shape->height);
    const size_t left = reversed_start(turn.reverses_columns, own->left, own->width, shape->width);
    const size_t pitch = turn.transposes ? shape->height : shape->width;
    const size_t corner = plane_start + (turn.transposes ? left * pitch + top : top * pitch + left);
    const size_t rows = turn.transposes ? own->width : own->height;
    const size_t row_bytes = (turn.transposes ? own->height : own->width) * size;
    for (size_t row = 0; row < rows; row++) {
        if (!spool_write_at(job->turned, job->shown + row * row_bytes,
                            (corner + row * pitch) * size, row_bytes)) {
            return false;
        }
    }
    return true;
}

static bool turn_tiles(const turning *job) {
    const image_shape *shape = &job->from->shape;
    for (tile own = {0}; own.plane < shape->planes; own.plane++) {
        for (own.top = 0; own.top < shape->height; own.top += TILE_SIDE) {
            for (own.left = 0; own.left < shape->width; own.left += TILE_SIDE) {
                own.height = size_min(TILE_SIDE, shape->height - own.top);
                own.width = size_min(TILE_SIDE, shape->width - own.left);
                if (!turn_tile(job, &own)) {
                    return false;
                }
            }
        }
    }
    return true;
}

bool image_orient(image *self, orientation turn) {
    if (!turn.reverses_rows && !turn.reverses_columns && !turn.transposes) {
        return true;
    }
    const resources *limits = self->base.input->limits;
    const size_t tile_bytes = (size_t)TILE_SIDE * TILE_SIDE * dtype_size(self->shape.type);
    turning job = {.from = self, .turn = turn, .stored = stream_chunk(limits, 2 * tile_bytes)};
    if (job.stored == NULL) {
        return false;
    }
    job.shown = job.stored + tile_bytes;
    const bool well =
        spool_open_buffer(spool_size(self->page), limits, &job.turned) && turn_tiles(&job);
    free(job.stored);
    spool_close(well ? self->page : job.turned);
    self->page = well ? job.turned : self->page;
    if (turn.transposes) {
        layout *tensor = &self->base.tensor->layout;
        tensor->shape[tensor->rank - 2] = self->shape.width;
        tensor->shape[tensor->rank - 1] = self->shape.height;
    }
    return well;
}
