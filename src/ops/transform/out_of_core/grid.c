#include "ops/transform/out_of_core/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "tensor/copy.h"

/* The budget feeds two workers, each with two tiles and some scratch. */
enum { LEAST_FILE_TILE = 2 << 20, AMPLE_RUN_BYTES = 256 << 10, TILES_IN_BUDGET = 5 };
enum { AMPLE_MESSAGE_BYTES = 256 << 10, SLABS_IN_MEMORY = 32 };

/* A slab meets a stripe in tile² / total bytes, and that is the length of the file's runs. */
size_t grid_file_tile(size_t total_bytes, size_t budget) {
    const size_t ample = (size_t)sqrt((double)total_bytes * AMPLE_RUN_BYTES);
    return size_max(1, size_min(budget / TILES_IN_BUDGET, size_max(ample, LEAST_FILE_TILE)));
}

/* A slab is cut into a message for each rank. */
size_t grid_memory_slab(const grid_shape *shape, size_t alone) {
    return size_max(alone, size_min(shape->sharers * AMPLE_MESSAGE_BYTES,
                                    grid_memory_bytes(shape) / SLABS_IN_MEMORY));
}

size_t grid_stripes(const grid_shape *shape) {
    return size_ceil_div(shape->columns, shape->width);
}

size_t grid_stripe_width(const grid_shape *shape, size_t stripe) {
    return size_min(shape->width, shape->columns - stripe * shape->width);
}

static size_t slot_bytes(const grid_shape *shape) {
    const size_t bytes = size_mul(shape->width, shape->column_bytes);
    /* In memory, slots a power of two apart would share a few sets of the cache. */
    return shape->in_memory ? size_round_up(bytes, CACHE_LINE) | CACHE_LINE : bytes;
}

grid_slot grid_find_slot(const grid *matrix, size_t stripe) {
    return (grid_slot){matrix->files[stripe % matrix->file_count], (stripe - matrix->held.first) /
                                                                       matrix->file_count *
                                                                       slot_bytes(&matrix->shape)};
}

size_t grid_memory_bytes(const grid_shape *shape) {
    const size_t stripes = size_ceil_div(grid_stripes(shape), size_max(shape->sharers, 1));
    return shape->in_memory ? size_mul(stripes, slot_bytes(shape)) : 0;
}

size_t grid_disk_bytes(const grid_shape *shape) {
    return shape->in_memory ? 0 : size_mul(shape->columns, shape->column_bytes);
}

static bool open_files(grid *matrix, const resources *limits) {
    const size_t stripes = grid_stripes(&matrix->shape);
    matrix->file_count = size_min(size_min(limits->threads, MOST_GRID_FILES), stripes);
    bool opened = true;
    for (size_t file = 0; opened && file < matrix->file_count; file++) {
        const size_t last = stripes - 1 - file;
        const size_t bytes = grid_find_slot(matrix, last).offset +
                             grid_stripe_width(&matrix->shape, last) * matrix->shape.column_bytes;
        opened = spool_open(bytes, limits, &matrix->files[last % matrix->file_count]);
    }
    return opened;
}

static bool share_stripes(grid *matrix, group *all) {
    const grid_shape *shape = &matrix->shape;
    const group_matrix own = {matrix->memory, shape->columns, shape->width, slot_bytes(shape)};
    if (!all->hold(all, &own, &matrix->number)) {
        return false;
    }
    matrix->held = group_own_share(all, grid_stripes(shape));
    matrix->others = all;
    return true;
}

static bool is_elsewhere(const grid *matrix, size_t stripe) {
    return stripe < matrix->held.first || stripe >= matrix->held.first + matrix->held.count;
}

bool grid_open(grid *matrix, const grid_shape *shape, const resources *limits) {
    *matrix = (grid){.shape = *shape, .held.count = grid_stripes(shape), .file_count = 1};
    if (!shape->in_memory) {
        return open_files(matrix, limits);
    }
    report_reserve(limits->report, grid_memory_bytes(shape));
    matrix->memory = memory_allocate(grid_memory_bytes(shape));
    return (matrix->memory != NULL || report_no_memory(limits->report)) &&
           (shape->sharers <= 1 || share_stripes(matrix, limits->group));
}

void grid_close(grid *matrix) {
    if (matrix->others != NULL) {
        matrix->others->release(matrix->others, matrix->number);
    }
    free(matrix->memory);
    for (size_t file = 0; file < matrix->file_count; file++) {
        spool_close(matrix->files[file]);
    }
}

/* Where a slab meets a stripe. */
typedef struct {
    grid_slot at;
    size_t width, bytes;
    char *staged; /* in the grid's memory, or on the way to or from its file */
} crossing;

static crossing cross(const grid *matrix, const slab *part, size_t column, const workspace *space) {
    const size_t stripe = (part->column + column) / matrix->shape.width;
    const size_t width = grid_stripe_width(&matrix->shape, stripe);
    const size_t row_bytes = width * part->element_size;
    grid_slot at = grid_find_slot(matrix, stripe);
    at.offset += part->row * row_bytes;
    return (crossing){at, width, part->rows * row_bytes,
                      at.file == NULL ? matrix->memory + at.offset : space->scratch};
}

/* The columns of a slab, counted from its first, that this process holds. */
static group_share held_columns(const grid *matrix, const slab *part) {
    const size_t width = matrix->shape.width;
    const size_t first = size_max(part->column, matrix->held.first * width);
    const size_t end =
        size_min(part->column + part->columns, (matrix->held.first + matrix->held.count) * width);
    return (group_share){first - part->column, end - size_min(end, first)};
}

static void copy_rows(char *to, size_t to_stride, const char *from, size_t from_stride,
                      const slab *part, size_t width) {
    const size_t size = part->element_size;
    const bool is_one_run = to_stride == width && from_stride == width;
    copy_runs(to, to_stride * size, from, from_stride * size, is_one_run ? 1 : part->rows,
              (is_one_run ? part->rows : 1) * width * size);
}

static bool reserve_staging(const grid *matrix, const slab *part, workspace *space) {
    return matrix->shape.in_memory ||
           workspace_reserve(space, part->rows * matrix->shape.width * part->element_size);
}

bool grid_put_slab(const grid *matrix, const slab *part, const char *elements, workspace *space) {
    bool done = reserve_staging(matrix, part, space);
    const group_share own = held_columns(matrix, part);
    for (size_t column = own.first; done && column < own.first + own.count;
         column += matrix->shape.width) {
        const crossing run = cross(matrix, part, column, space);
        copy_rows(run.staged, run.width, elements + column * part->element_size, part->columns,
                  part, run.width);
        done = run.at.file == NULL ||
               spool_write_at(run.at.file, run.staged, run.at.offset, run.bytes);
    }
    group *others = matrix->others;
    return done && (others == NULL || others->put(others, matrix->number, part, elements));
}

bool grid_get_slab(const grid *matrix, const slab *part, char *elements, workspace *space) {
    group *others = matrix->others;
    if (!reserve_staging(matrix, part, space) ||
        (others != NULL && !others->get(others, matrix->number, part, elements))) {
        return false;
    }
    const group_share own = held_columns(matrix, part);
    for (size_t column = own.first; column < own.first + own.count; column += matrix->shape.width) {
        const crossing run = cross(matrix, part, column, space);
        if (run.at.file != NULL &&
            !spool_read_at(run.at.file, run.staged, run.at.offset, run.bytes)) {
            return false;
        }
        copy_rows(elements + column * part->element_size, part->columns, run.staged, run.width,
                  part, run.width);
    }
    return true;
}

/* A stripe is also a slab of one row, whose elements are whole columns. */
static slab stripe_as_slab(const grid_shape *shape, size_t stripe, size_t column_bytes) {
    return (slab){0, 1, stripe * shape->width, grid_stripe_width(shape, stripe), column_bytes};
}

bool grid_get_stripe(const grid *matrix, size_t stripe, size_t column_bytes, workspace *space) {
    if (is_elsewhere(matrix, stripe)) {
        const slab whole = stripe_as_slab(&matrix->shape, stripe, column_bytes);
        return grid_get_slab(matrix, &whole, space->data, space);
    }
    const grid_slot at = grid_find_slot(matrix, stripe);
    if (at.file == NULL) {
        space->data = matrix->memory + at.offset;
        return true;
    }
    const size_t bytes = grid_stripe_width(&matrix->shape, stripe) * column_bytes;
    return spool_read_at(at.file, space->data, at.offset, bytes);
}

bool grid_put_stripe(const grid *matrix, size_t stripe, size_t column_bytes,
                     const workspace *space) {
    if (is_elsewhere(matrix, stripe)) {
        const slab whole = stripe_as_slab(&matrix->shape, stripe, column_bytes);
        return matrix->others->put(matrix->others, matrix->number, &whole, space->data);
    }
    const grid_slot at = grid_find_slot(matrix, stripe);
    const size_t bytes = grid_stripe_width(&matrix->shape, stripe) * column_bytes;
    if (at.file != NULL) {
        return spool_write_at(at.file, space->data, at.offset, bytes);
    }
    if (space->data != matrix->memory + at.offset) {
        memcpy(matrix->memory + at.offset, space->data, bytes);
    }
    return true;
}
