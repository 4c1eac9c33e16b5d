#include "jobs/transform/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fft/checked.h"
#include "fft/memory.h"
#include "tensor/copy.h"

enum { LEAST_FILE_TILE = 2 << 20, AMPLE_RUN_BYTES = 256 << 10, TILES_IN_BUDGET = 8 };

/* A band meets a strip in tile² / total bytes, and that is the length of the file's runs. */
size_t grid_file_tile(size_t total_bytes, size_t budget) {
    const size_t ample = (size_t)sqrt((double)total_bytes * AMPLE_RUN_BYTES);
    return size_max(1, size_min(budget / TILES_IN_BUDGET, size_max(ample, LEAST_FILE_TILE)));
}

size_t grid_strips(const grid_shape *shape) {
    return size_ceil_div(shape->columns, shape->width);
}

size_t grid_strip_width(const grid_shape *shape, size_t strip) {
    return size_min(shape->width, shape->columns - strip * shape->width);
}

size_t grid_slot_offset(const grid_shape *shape, size_t strip) {
    const size_t bytes = size_mul(shape->width, shape->column_bytes);
    /* In memory, slots a power of two apart would share a few sets of the cache. */
    const size_t slot = shape->in_memory ? size_round_up(bytes, CACHE_LINE) | CACHE_LINE : bytes;
    return size_mul(strip, slot);
}

size_t grid_memory_bytes(const grid_shape *shape) {
    return shape->in_memory ? grid_slot_offset(shape, grid_strips(shape)) : 0;
}

size_t grid_disk_bytes(const grid_shape *shape) {
    return shape->in_memory ? 0 : size_mul(shape->columns, shape->column_bytes);
}

bool grid_open(grid *matrix, const grid_shape *shape, const resources *limits) {
    *matrix = (grid){.shape = *shape};
    if (!shape->in_memory) {
        return spool_open(grid_disk_bytes(shape), limits, &matrix->file);
    }
    matrix->memory = memory_allocate(grid_memory_bytes(shape));
    return matrix->memory != NULL || report_no_memory(limits->report);
}

void grid_close(grid *matrix) {
    free(matrix->memory);
    spool_close(matrix->file);
}

/* Where a band meets a strip. */
typedef struct {
    size_t offset, width, bytes;
    char *staged; /* in the grid's memory, or on the way to or from its file */
} crossing;

static crossing cross(const grid *matrix, const band *part, size_t column, const workspace *space) {
    const size_t strip = (part->column + column) / matrix->shape.width;
    const size_t width = grid_strip_width(&matrix->shape, strip);
    const size_t row_bytes = width * part->element_size;
    const size_t offset = grid_slot_offset(&matrix->shape, strip) + part->row * row_bytes;
    return (crossing){offset, width, part->rows * row_bytes,
                      matrix->file == NULL ? matrix->memory + offset : space->scratch};
}

static void copy_rows(char *to, size_t to_stride, const char *from, size_t from_stride,
                      const band *part, size_t width) {
    copy_strided(to, (size_t[]){to_stride, 1}, from, (size_t[]){from_stride, 1}, 2,
                 (size_t[]){part->rows, width}, part->element_size);
}

static bool reserve_staging(const grid *matrix, const band *part, workspace *space) {
    return matrix->file == NULL ||
           workspace_reserve(space, part->rows * matrix->shape.width * part->element_size);
}

bool grid_put_band(const grid *matrix, const band *part, const char *elements, workspace *space) {
    bool done = reserve_staging(matrix, part, space);
    for (size_t column = 0; done && column < part->columns; column += matrix->shape.width) {
        const crossing run = cross(matrix, part, column, space);
        copy_rows(run.staged, run.width, elements + column * part->element_size, part->columns,
                  part, run.width);
        done =
            matrix->file == NULL || spool_write_at(matrix->file, run.staged, run.offset, run.bytes);
    }
    return done;
}

bool grid_get_band(const grid *matrix, const band *part, char *elements, workspace *space) {
    if (!reserve_staging(matrix, part, space)) {
        return false;
    }
    for (size_t column = 0; column < part->columns; column += matrix->shape.width) {
        const crossing run = cross(matrix, part, column, space);
        if (matrix->file != NULL &&
            !spool_read_at(matrix->file, run.staged, run.offset, run.bytes)) {
            return false;
        }
        copy_rows(elements + column * part->element_size, part->columns, run.staged, run.width,
                  part, run.width);
    }
    return true;
}

bool grid_get_strip(const grid *matrix, size_t strip, size_t column_bytes, workspace *space) {
    const size_t offset = grid_slot_offset(&matrix->shape, strip);
    if (matrix->file == NULL) {
        space->data = matrix->memory + offset;
        return true;
    }
    const size_t bytes = grid_strip_width(&matrix->shape, strip) * column_bytes;
    return spool_read_at(matrix->file, space->data, offset, bytes);
}

bool grid_put_strip(const grid *matrix, size_t strip, size_t column_bytes, const workspace *space) {
    const size_t offset = grid_slot_offset(&matrix->shape, strip);
    const size_t bytes = grid_strip_width(&matrix->shape, strip) * column_bytes;
    if (matrix->file != NULL) {
        return spool_write_at(matrix->file, space->data, offset, bytes);
    }
    if (space->data != matrix->memory + offset) {
        memcpy(matrix->memory + offset, space->data, bytes);
    }
    return true;
}
