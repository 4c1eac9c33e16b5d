/* A matrix in memory or in a temporary file, kept as stripes of a few columns.
 *
 * A stripe is contiguous, and a slab of rows is one run in each stripe, so that both move in long
 * runs. Each stripe has a slot of its own, where its rows may change in number and in type.
 *
 * In a group, each rank holds a run of the stripes of a grid in memory, and slabs cross the
 * network. A traversal over the stripes gives each rank its own. */
#ifndef OPS_TRANSFORM_OUT_OF_CORE_GRID_H
#define OPS_TRANSFORM_OUT_OF_CORE_GRID_H

#include "base/group.h"
#include "data/files/spool.h"
#include "ops/transform/apply.h"

typedef struct {
    size_t columns;
    size_t width;        /* of each stripe but the last */
    size_t column_bytes; /* the most that one column holds */
    size_t sharers;      /* as in an operation */
    bool in_memory;
} grid_shape;

/* Writes to one file go one at a time, so the stripes are dealt out among a few. */
enum { MOST_GRID_FILES = 8 };

typedef struct {
    grid_shape shape;
    char *memory;
    group_share held; /* the stripes in that memory */
    group *others;    /* or NULL: the ranks that hold the rest */
    size_t number;    /* by which they know the grid */
    size_t file_count;
    spool *files[MOST_GRID_FILES];
} grid;

/* Where a stripe is kept. */
typedef struct {
    spool *file; /* NULL in memory */
    size_t offset;
} grid_slot;

/* The bytes of a stripe or a slab, for a file of `total_bytes`. */
size_t grid_file_tile(size_t total_bytes, size_t budget);

/* The bytes of a slab in memory, where `alone` suits one process. */
size_t grid_memory_slab(const grid_shape *shape, size_t alone);

size_t grid_stripes(const grid_shape *shape);
size_t grid_stripe_width(const grid_shape *shape, size_t stripe);
grid_slot grid_find_slot(const grid *matrix, size_t stripe);

/* One of the two is 0. They saturate. The memory is that of one rank. */
size_t grid_memory_bytes(const grid_shape *shape);
size_t grid_disk_bytes(const grid_shape *shape);

/* A grid that is zeroed, or that failed to open, may be closed. */
bool grid_open(grid *matrix, const grid_shape *shape, const resources *limits);
void grid_close(grid *matrix);

/* `elements` is the slab in C order. These use the workspace's scratch. */
bool grid_put_slab(const grid *matrix, const slab *part, const char *elements, workspace *space);
bool grid_get_slab(const grid *matrix, const slab *part, char *elements, workspace *space);

/* Makes a stripe the workspace's data, without a copy if it is in memory, and puts it back. */
bool grid_get_stripe(const grid *matrix, size_t stripe, size_t column_bytes, workspace *space);
bool grid_put_stripe(const grid *matrix, size_t stripe, size_t column_bytes,
                     const workspace *space);

#endif
