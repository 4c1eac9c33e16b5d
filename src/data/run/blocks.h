/* The results of a block job, as a stream.
 *
 * Poured, the job runs on all threads, straight into the sink. Read by another job, it has no
 * threads of its own: whichever thread needs a block computes it, and the last few blocks are kept
 * for the others. So a chain of such streams stays in the cache, and computes each block once.
 * A job that must read or write in order makes a few blocks at a time, with a team of its own. */
#ifndef DATA_RUN_BLOCKS_H
#define DATA_RUN_BLOCKS_H

#include "data/run/runner.h"
#include "data/stream.h"

/* Where the results of a unit start among the stream's elements. It never falls as units rise. */
typedef size_t first_result_of(const void *context, size_t unit);

/* `self` describes the result, and its state holds the planned job, whose `compute` or `write`
 * leaves each block's result in one run. The stream is seekable unless the job reads or writes in
 * order. */
bool blocks_show(stream *self, const block_job *job, first_result_of *first_result);

#endif
