/* Applies an operation to a block of items in memory. */
#ifndef OPS_TRANSFORM_APPLY_H
#define OPS_TRANSFORM_APPLY_H

#include "base/report.h"
#include "ops/transform/operation.h"

/* One worker's memory. A block goes to and fro between two buffers. */
typedef struct {
    char *data;  /* where the block is now */
    char *spare; /* as large, and free */
    void *scratch;
    size_t scratch_bytes;
    size_t items; /* of a block whose size only the read can tell */
    unsigned threads;
    report *report;
} workspace;

void workspace_swap(workspace *space);
void workspace_transpose(workspace *space, size_t rows, size_t columns, dtype type);

/* Puts each of `items` results of an operation in Fortran order. */
void workspace_reorder(workspace *space, const operation *task, size_t items, size_t element_size);

/* Makes `scratch` at least this large. Its contents are lost. */
bool workspace_reserve(workspace *space, size_t bytes);

/* Both buffers must hold `items` times the operation's peak. It fails if a result is too large
 * for the type, but not if only the sums on the way are. */
bool operation_apply(const operation *task, size_t items, workspace *space);

/* The bytes that a worker needs for that: buffers, plan and scratch. Saturates. */
size_t operation_memory(const operation *task, size_t items);

#endif
