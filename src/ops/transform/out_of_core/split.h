/* A large item, as a matrix whose rows are its outer axes and whose columns are its inner ones.
 *
 * Three traversals: slabs of rows go from the inlet into a grid, each stripe of the grid is
 * transformed in place, and slabs go to the outlet. The inner axes are done on the way in or on the
 * way out.
 *
 * A reordered result has its axes reversed, and is written stripe by stripe. If the inner axes must
 * come last, they then take a traversal of their own inside the grid. */
#ifndef OPS_TRANSFORM_OUT_OF_CORE_SPLIT_H
#define OPS_TRANSFORM_OUT_OF_CORE_SPLIT_H

#include "ops/transform/out_of_core/long.h"

typedef struct {
    size_t first_inner; /* axis */
    bool inner_first;
    bool reordered;    /* the result is written in the other storage order */
    bool long_columns; /* not even one column fits the budget */
    long_plan column;  /* for that case */
    size_t slab_bytes;
    grid_shape grid;
} split_plan;

/* For an item of rank 2 or more. False if no split of its axes suits the budget. */
bool split_choose(const operation *item, size_t budget, bool may_hold, bool reorder,
                  split_plan *plan);

/* Holds a batch, whose axes up to `first_inner` are idle, only so as to reorder it. Its slabs are
 * the blocks that it would stream in, so the values are the same. False if it cannot be held and
 * reordered. */
bool split_hold_batch(const operation *batch, size_t first_inner, size_t budget, split_plan *plan);

/* `items` may be LENGTH_UNKNOWN. */
bool split_run(const operation *item, const split_plan *plan, size_t items, const portion *ends);

#endif
