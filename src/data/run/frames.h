/* Runs a function over the overlapping frames of signals, in memory that grows neither with their
 * length nor with their number. Where the blocks start depends neither on the threads, nor on the
 * budget, nor on whether the input is a file.
 *
 * A job that turns signals into signals is a stage: see stage.h. */
#ifndef DATA_RUN_FRAMES_H
#define DATA_RUN_FRAMES_H

#include "data/run/runner.h"
#include "data/signals.h"
#include "signal/prediction.h"

typedef struct frame_job frame_job;

/* Some frames of some signals. Signals are numbered in C order. */
typedef struct {
    size_t first_signal, signals;
    size_t first, count; /* frames */
    size_t length;       /* of the signals, or LENGTH_UNKNOWN if they go on past this block */
    void *out, *scratch;

    frame_job *job; /* the rest is private */
    const char *rows;
    size_t row_bytes;
    const layout *interleaved;
} frame_block;

/* What a block holds. Blocks come in the order of the signals, and then of time. */
typedef enum {
    WALK_ACROSS, /* some frames of all the signals */
    WALK_ALONG,  /* some frames of one signal */
    WALK_WHOLE,  /* all the frames of some signals */
} walk_kind;

struct frame_job {
    /* The caller sets these. */
    stream *input; /* fresh, and measured: see signals.h */
    dtype type;    /* of the samples: a working type */
    framing cut;
    footprint out;       /* for each signal of a block; a unit is a frame */
    footprint scratch;   /* for a block */
    size_t signal_bytes; /* what the caller holds for each signal of a block… */
    size_t held_bytes;   /* …and besides */
    bool needs_all_signals;
    bool prefers_all_signals; /* unless one frame of them all is large, and its results small */
    bool is_live;             /* blocks shrink to the frames that have arrived, rather than wait */
    bool
        rolls; /* long frames that overlap are held once, by one thread, and moved along in place */
    size_t (*count_frames)(const void *context, size_t length); /* NULL: those of the cut */
    bool (*compute)(void *context, const frame_block *frames);  /* many at once, in any order */
    bool (*gather)(void *context, const frame_block *frames);   /* next, in order; or NULL */
    void *context;

    /* frames_plan sets these. */
    walk_kind walk;
    size_t signals;
    size_t frames;                      /* LENGTH_UNKNOWN for a stream that has not told */
    size_t block_signals, block_frames; /* the most in a block */
    block_job run;

    /* The rest is private. A stream's samples from kept_first up to `position` are kept, since the
     * next block overlaps them. A job that rolls has them in the rows of its one block, where they
     * stand as the frame `rolled_frame` wants them. */
    char subject[REPORT_LINE_BYTES];
    size_t row_bytes, staging_offset;
    size_t piece;   /* samples of each signal that are staged at a time, or 0 for all of a block */
    predictor ends; /* of a cut with EDGES_PREDICTED */
    char *kept;
    size_t kept_first, position, rolled_frame;
    atomic_size_t non_finite; /* 1 + sample·signals + signal of the first that is known, or 0 */
};

/* Refuses frames that are beyond the budget. The job must not move afterwards. */
bool frames_plan(frame_job *job);

/* Once, for a planned job. It ends with the warning of frames_note_non_finite. */
bool frames_run(frame_job *job);

/* Whatever became of the job, as long as it started zeroed. */
void frames_release(frame_job *job);

/* The padded samples of one of the block's signals, from the start of its first frame. */
const void *frame_samples(const frame_block *frames, size_t signal);

/* For `compute`, when a result of one of the block's signals is not finite: looks for a NaN or an
 * infinity in its frames. The job then warns once, with the index of the earliest of them all. */
void frames_note_non_finite(const frame_block *frames, size_t signal);

/* The frames that a block of job->run holds, once it is read. */
static inline const frame_block *frames_of(const job_block *work) {
    return (const frame_block *)(const void *)work->in;
}

/* The unit of job->run that holds a frame of a signal. */
size_t frames_unit(const frame_job *job, size_t signal, size_t frame);

#endif
