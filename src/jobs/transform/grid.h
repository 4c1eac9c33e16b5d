/* A matrix in memory or in a temporary file, kept as strips of a few columns.
 *
 * A strip is contiguous, and a band of rows is one run in each strip, so that both move in long
 * runs. Each strip has a slot of its own, where its rows may change in number and in type. */
#ifndef JOBS_TRANSFORM_GRID_H
#define JOBS_TRANSFORM_GRID_H

#include "io/files/spool.h"
#include "jobs/transform/step.h"

typedef struct {
    size_t columns;
    size_t width;        /* of each strip but the last */
    size_t column_bytes; /* the most that one column holds */
    bool in_memory;
} grid_shape;

/* Writes to one file take turns, so the strips are dealt out among a few. */
enum { MOST_GRID_FILES = 8 };

typedef struct {
    grid_shape shape;
    char *memory;
    size_t file_count;
    spool *files[MOST_GRID_FILES];
} grid;

/* Where a strip is kept. */
typedef struct {
    spool *file; /* NULL in memory */
    size_t offset;
} grid_slot;

/* A rectangle whose sides lie on the borders of strips. */
typedef struct {
    size_t row, rows, column, columns, element_size;
} band;

/* The bytes of a strip or a band, for a file of `total_bytes`. */
size_t grid_file_tile(size_t total_bytes, size_t budget);

size_t grid_strips(const grid_shape *shape);
size_t grid_strip_width(const grid_shape *shape, size_t strip);
grid_slot grid_find_slot(const grid *matrix, size_t strip);

/* One of the two is 0. They saturate. */
size_t grid_memory_bytes(const grid_shape *shape);
size_t grid_disk_bytes(const grid_shape *shape);

/* A grid that is zeroed, or that failed to open, may be closed. */
bool grid_open(grid *matrix, const grid_shape *shape, const resources *limits);
void grid_close(grid *matrix);

/* `elements` is the band in C order. These use the workspace's scratch. */
bool grid_put_band(const grid *matrix, const band *part, const char *elements, workspace *space);
bool grid_get_band(const grid *matrix, const band *part, char *elements, workspace *space);

/* Makes a strip the workspace's data, without a copy if it is in memory, and puts it back. */
bool grid_get_strip(const grid *matrix, size_t strip, size_t column_bytes, workspace *space);
bool grid_put_strip(const grid *matrix, size_t strip, size_t column_bytes, const workspace *space);

#endif
