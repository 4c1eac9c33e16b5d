/* How large the blocks of a job over frames are, and how many threads work on them. */
#ifndef JOBS_BLOCK_BUDGET_H
#define JOBS_BLOCK_BUDGET_H

#include "jobs/analysis/signal_reader.h"

/* It depends on nothing else, since sums take their rounding from where the blocks start. */
size_t block_frames_for(size_t frame_bytes);

/* For workers that each hold `bytes` and transform frames of `size` samples, beside `shared_bytes`.
 * 0, with the cause in the report, if the budget does not hold one. */
unsigned block_workers(const signal_reader *reader, size_t size, size_t bytes, size_t shared_bytes,
                       size_t blocks);

/* The blocks to ask the pump for. */
size_t block_count(const signal_reader *reader, size_t frames, size_t block_frames);

#endif
