/* A large item, as a matrix whose rows are its outer axes and whose columns are its inner ones.
 *
 * Three passes: bands of rows go from the inlet into a grid, each strip of the grid is transformed
 * in place, and bands go to the outlet. The inner axes are done on the way in or on the way out.
 *
 * A turned result has its axes reversed, and is written strip by strip. If the inner axes must come
 * last, they then take a pass of their own inside the grid. */
#ifndef JOBS_TRANSFORM_STRIPS_H
#define JOBS_TRANSFORM_STRIPS_H

#include "jobs/transform/long.h"

typedef struct {
    size_t split; /* the first inner axis */
    bool inner_first;
    bool turned;       /* the result is written in the other storage order */
    bool long_columns; /* not even one column fits the budget */
    long_plan column;  /* for that case */
    size_t band_bytes;
    grid_shape grid;
} strips_plan;

/* For an item of rank 2 or more. False if no split of its axes suits the budget. */
bool strips_choose(const recipe *item, size_t budget, bool may_hold, bool turn, strips_plan *plan);

/* Holds a batch, whose axes up to `split` are idle, only so as to turn it. Its bands are the blocks
 * that it would stream in, so the values are the same. False if it cannot be held and turned. */
bool strips_hold_batch(const recipe *batch, size_t split, size_t budget, strips_plan *plan);

/* `items` may be LENGTH_UNKNOWN. */
bool strips_run(const recipe *item, const strips_plan *plan, size_t items, const leg *ends);

#endif
