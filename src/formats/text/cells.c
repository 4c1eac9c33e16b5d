#include "formats/text/cells.h"

#include <stdlib.h>

#include "base/checked.h"
#include "data/stream.h"

static size_t row_bytes(const cell_store *cells) {
    return cells->width * sizeof(double);
}

bool cells_open(cell_store *cells, size_t width, size_t rows, const resources *limits) {
    *cells = (cell_store){.width = width, .rows = rows};
    cells->block_rows = size_max(CHUNK_BYTES / row_bytes(cells), 1);
    cells->block = malloc(cells->block_rows * row_bytes(cells));
    return (cells->block != NULL || report_no_memory(limits->report)) &&
           spool_open(size_mul(rows, row_bytes(cells)), limits, &cells->store);
}

void cells_close(cell_store *cells) {
    spool_close(cells->store);
    free(cells->block);
    *cells = (cell_store){0};
}

bool cells_flush(cell_store *cells) {
    const size_t rows = cells->held_rows;
    cells->held_rows = 0;
    return rows == 0 || spool_append(cells->store, cells->block, rows * row_bytes(cells));
}

bool cells_read(const cell_store *cells, double *values, size_t first_row, size_t rows) {
    return spool_read_at(cells->store, values, first_row * row_bytes(cells),
                         rows * row_bytes(cells));
}

spool *cells_take(cell_store *cells) {
    spool *store = cells->store;
    cells->store = NULL;
    return store;
}

bool walk_turn_page(row_walk *walk) {
    cell_store *cells = walk->cells;
    if (walk->kind == WALK_AND_REWRITE && walk->block_rows > 0) {
        walk->failed =
            !spool_write_at(cells->store, cells->block, walk->block_first * row_bytes(cells),
                            walk->block_rows * row_bytes(cells));
    }
    walk->block_rows = walk->failed ? 0 : size_min(cells->rows - walk->taken, cells->block_rows);
    if (walk->block_rows == 0) {
        return false;
    }
    walk->block_first =
        walk->kind == WALK_UP ? cells->rows - walk->taken - walk->block_rows : walk->taken;
    walk->failed = !cells_read(cells, cells->block, walk->block_first, walk->block_rows);
    walk->left = walk->failed ? 0 : walk->block_rows;
    return !walk->failed;
}
