/* Hands out blocks of overlapping frames on all threads, in memory that does not grow with the
 * signals. Where the blocks start depends neither on the threads nor on the kind of input.
 *
 *     signal_reader_open, walk_plan, analyser_create with walk.workers, walk_run */
#ifndef JOBS_FRAME_WALKER_H
#define JOBS_FRAME_WALKER_H

#include "jobs/analysis/signal_reader.h"
#include "signal/framing.h"

typedef struct {
    /* The caller sets these. */
    signal_reader *reader;
    framing cut;
    size_t frame_bytes;  /* a block's scratch has this much for each of block_frames… */
    size_t block_bytes;  /* …and this much more */
    size_t shared_bytes; /* what else the caller holds, for the budget */
    bool live; /* blocks of a stream shrink to the frames that have arrived, rather than wait */

    /* walk_plan sets these. */
    size_t frames;       /* LENGTH_UNKNOWN for a stream that has not told its length */
    size_t block_frames; /* the most in a block */
    unsigned workers;
} frame_walk;

typedef struct {
    size_t first, count; /* frames */
    size_t length;       /* of the signals, or LENGTH_UNKNOWN if they go on past this block */
    unsigned worker;
    void *scratch; /* the worker's own, aligned to a cache line */

    const signal_reader *reader; /* the rest is for frame_block_samples */
    char *rows;
    size_t row_bytes;
} frame_block;

/* A stage that fails has put the cause in the report. */
typedef struct {
    bool (*compute)(void *context, const frame_block *block); /* many at once, in any order */
    bool (*write)(void *context, const frame_block *block);   /* next, on that thread; or NULL */
    bool ordered_write;                                       /* one write at a time, in order */
    void *context;
} frame_stages;

/* Refuses an empty input, one with no whole frame, and frames beyond the memory budget. */
bool walk_plan(frame_walk *walk);

/* A stream can be walked once. */
bool walk_run(const frame_walk *walk, const frame_stages *stages);

/* The padded samples of a signal from the start of the block's first frame, with the signals
 * numbered in `order`. */
const void *frame_block_samples(const frame_block *block, storage_order order, size_t signal);

#endif
