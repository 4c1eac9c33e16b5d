/* Rows of doubles in a spool. */
#ifndef FORMATS_TEXT_CELLS_H
#define FORMATS_TEXT_CELLS_H

#include "data/files/spool.h"

/* Starts zeroed. */
typedef struct {
    spool *store; /* complete after a flush */
    size_t width;
    size_t rows;
    double *block; /* the rows that wait for a flush, or that a walk is in */
    size_t block_rows;
    size_t held_rows;
} cell_store;

/* Starts with `rows` of zeros. Close it even after a failure. */
bool cells_open(cell_store *cells, size_t width, size_t rows, const resources *limits);
void cells_close(cell_store *cells);
bool cells_flush(cell_store *cells);

/* Room for the next row, which counts once it is kept. */
static inline double *cells_next_row(const cell_store *cells) {
    return cells->block + cells->held_rows * cells->width;
}

static inline bool cells_keep_row(cell_store *cells) {
    cells->rows++;
    return ++cells->held_rows < cells->block_rows || cells_flush(cells);
}

bool cells_read(const cell_store *cells, double *values, size_t first_row, size_t rows);

/* Hands over the spool. */
spool *cells_take(cell_store *cells);

typedef enum { WALK_DOWN, WALK_UP, WALK_AND_REWRITE } walk_kind;

/* One pass over a flushed store, which has one at a time:
 *     row_walk walk = walk_of(cells, WALK_DOWN);
 *     for (double *row; (row = walk_next(&walk)) != NULL;) ...
 *     return !walk.failed; */
typedef struct {
    cell_store *cells;
    walk_kind kind;
    size_t taken; /* rows so far, with the last one given */
    bool failed;
    size_t block_first, block_rows, left;
} row_walk;

static inline row_walk walk_of(cell_store *cells, walk_kind kind) {
    return (row_walk){.cells = cells, .kind = kind};
}

bool walk_turn_page(row_walk *walk);

static inline double *walk_next(row_walk *walk) {
    if (walk->left == 0 && !walk_turn_page(walk)) {
        return NULL;
    }
    walk->taken++;
    walk->left--;
    const size_t row = walk->kind == WALK_UP ? walk->left : walk->block_rows - 1 - walk->left;
    return walk->cells->block + row * walk->cells->width;
}

#endif
