/* Runs a function over the rows of up to two tensors, as they are stored.
 *
 * A row is what the function handles as a whole: one element, or a line of a matrix. */
#ifndef DATA_RUN_ROWS_H
#define DATA_RUN_ROWS_H

#include "data/run/runner.h"
#include "data/stream.h"

enum { ROW_INPUTS = 2 };

/* Its buffers are the function's to change. */
typedef struct {
    size_t first, count; /* rows */
    void *inputs[ROW_INPUTS];
    void *out; /* where the result goes: the first input, unless the job has an `out` */
    void *scratch;
    unsigned threads;
} row_block;

typedef struct {
    stream *from; /* NULL: there is no such input */
    dtype type;
    size_t row_elements;
} row_input;

typedef struct {
    row_input inputs[ROW_INPUTS];
    size_t rows;       /* LENGTH_UNKNOWN: until the inputs end */
    size_t block_rows; /* 0: the runner chooses */
    footprint out, scratch;
    size_t held_bytes;
    const char *subject; /* of the refusal if a block does not fit; NULL for short rows */
    bool shares_blocks;
    bool is_serial; /* one full block at a time, which all threads share */

    bool (*compute)(void *context, const row_block *work); /* many at once; or NULL */
    bool (*gather)(void *context, const row_block *work);  /* next, in order; or NULL */
    void *context;
} row_job;

/* For a job that gathers. Its blocks are always full. */
bool rows_run(const row_job *job, const resources *limits);

/* Makes the results, `row_elements` for each row, the elements of `self`, which describes them. The
 * job's context must last as long as that does. */
bool rows_show(stream *self, const row_job *job, size_t row_elements);

/* Writes such results to a sink. */
bool rows_pour(const row_job *job, size_t row_elements, sink *output, const resources *limits);

#endif
