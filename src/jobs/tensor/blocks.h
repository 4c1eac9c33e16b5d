/* Runs a function over the blocks of up to two inputs, on all threads, in bounded memory.
 *
 * An item is what the function handles as a whole: an element, or a row of a matrix. */
#ifndef JOBS_TENSOR_BLOCKS_H
#define JOBS_TENSOR_BLOCKS_H

#include "io/sink.h"
#include "io/source.h"

enum { BLOCK_INPUTS = 2 };

/* Blocks of this size stay in the second-level cache, and make the system calls few. */
enum { BLOCK_BYTES = 256 << 10 };

/* Its buffers are the function's to change. */
typedef struct {
    size_t first, count; /* items */
    void *inputs[BLOCK_INPUTS];
    void *scratch;
    void *result; /* at first, the first input */
} block;

typedef struct {
    source *from; /* NULL: the input is not read, and has no buffer */
    dtype type;
    size_t item_elements;
} block_input;

typedef struct {
    block_input inputs[BLOCK_INPUTS];
    size_t items; /* LENGTH_UNKNOWN: until the inputs end */
    size_t block_items;
    bool needs_full_blocks; /* otherwise raw output keeps up with a live pipe */
    size_t scratch_bytes;   /* for a block */
    bool (*compute)(void *context, block *work); /* may be NULL */
    void *context;
} block_job;

/* Hands each block to `gather`, one at a time and in order. */
bool blocks_gather(const block_job *job, void (*gather)(void *context, const block *work),
                   const resources *limits);

/* Writes the blocks' results, `item_elements` for each item, as a tensor of the layout `result`. */
bool blocks_write(const block_job *job, const layout *result, size_t item_elements,
                  const char *path, const sink_request *request, const resources *limits);

#endif
