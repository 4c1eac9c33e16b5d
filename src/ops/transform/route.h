/* Picks the method that suits an operation's shape and the memory budget, and runs it.
 *
 * The choice never looks at the threads or at the kind of input, so neither changes the result.
 * The budget changes it only when an item does not fit. */
#ifndef OPS_TRANSFORM_ROUTE_H
#define OPS_TRANSFORM_ROUTE_H

#include "ops/transform/out_of_core/split.h"

typedef enum {
    METHOD_BATCHES,
    METHOD_SPLIT,
    METHOD_LONG,
    METHOD_ROTATION,
    METHOD_CHAIN,   /* the outermost axis, then the others, with a file between */
    METHOD_AWKWARD, /* only for long lines */
} route_method;

typedef struct {
    route_method method;
    operation item; /* its outermost axis is idle only in a batch that is reordered */
    size_t items;   /* may be LENGTH_UNKNOWN */
    split_plan split;
    long_plan line;
    size_t disk_bytes; /* the most that is in temporary files at once */
    bool deals;        /* METHOD_AWKWARD parts the interleaved signals */
    bool seeks;        /* the inlet must be seekable, and of known length */
} route;

/* Moves the idle outer axes of an operation into the count of its items, which this returns. */
size_t route_peel(operation *item, size_t items);

/* With `reorder`, a large item's axes are reversed if that is cheap: see route_reorders. False if
 * the budget is too small for any method. */
bool route_choose(const operation *whole, size_t items, size_t budget, bool reorder, route *chosen);

/* Whether the result comes in the other storage order. */
bool route_reorders(const route *chosen);

/* Takes a method that gives the same values reordered, if the budget holds a large batch that would
 * stream. `batch` is the route's item with its outer axes. */
void route_reorder_batch(route *chosen, const operation *batch, size_t budget);

/* Takes a method that gives the same bytes in less memory, if an inlet that can seek allows one. */
void route_use_seeking(route *chosen);

bool route_run(const route *chosen, const portion *ends);

#endif
