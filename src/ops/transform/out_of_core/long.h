/* One axis that is too long for the budget: the four-step transform, in a grid.
 *
 * With N = R·C, the samples fill R rows of C. The columns are transformed, element (r, c) is
 * multiplied by w^(r·c), the rows are transformed, and the result is read down the columns. A
 * length without such factors becomes a convolution with a chirp at a length that has them
 * (Bluestein). Without the chirp, a real transform keeps only half the rows: see folded.h. A cosine
 * or sine transform is one of these between two more traversals: see cosine_line.h. */
#ifndef OPS_TRANSFORM_OUT_OF_CORE_LONG_H
#define OPS_TRANSFORM_OUT_OF_CORE_LONG_H

#include "ops/transform/out_of_core/grid.h"
#include "ops/transform/traversal.h"

typedef struct {
    size_t rows;
    size_t slab_rows;
    bool chirped; /* then a second grid holds the chirp's spectrum */
    grid_shape grid;
    size_t
        row_plan_bytes; /* of very long rows, whose plan stays in memory through the other trips */
    size_t core_bytes;  /* of the file that holds the Fourier transform inside a cosine one */
} long_plan;

static inline bool long_is_folded(const operation *line, const long_plan *plan) {
    return kind_is_halved(line->kind) && !plan->chirped;
}

/* `line` has one axis. False if the budget does not hold even a row. */
bool long_choose(const operation *line, size_t budget, long_plan *plan);

size_t long_disk_bytes(const long_plan *plan);

/* Whether the input is read out of order. */
bool long_seeks(const operation *line);

/* Each line is read in full before any of it is written, so the ends may be one file. */
bool long_run(const operation *line, const long_plan *plan, size_t lines, const portion *ends);

#endif
