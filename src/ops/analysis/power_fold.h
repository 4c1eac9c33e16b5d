/* The one sum over the power of frames: of whole signals, or of each stretch of them.
 *
 * A run is those frames of a block that lie in one stretch. Runs are summed on all threads in the
 * working precision, and their sums in order in double. So the error grows neither with the hours
 * nor with the threads, and the memory neither with the hours nor with the signals. */
#ifndef OPS_ANALYSIS_POWER_FOLD_H
#define OPS_ANALYSIS_POWER_FOLD_H

#include "data/run/frames.h"
#include "signal/analyser.h"
#include "signal/measure/measure_kernels.h"
#include "signal/outline.h"
#include "signal/weights.h"

/* What the frames of one stretch of one signal came to. The visitor may change its arrays. */
typedef struct {
    size_t signal;        /* in C order */
    size_t first, frames; /* of the stretch */
    /* The first is |X|² for each bin in FFT order, or what `condense` made of that. Only a cross
     * spectrum has the others. Divided by `divisor`, they are the average. */
    scaled_sums sums[CROSS_SUMS];
    double divisor;
    /* NULL, unless `counts_all` found the signal unsteady: then the sums of its plain frames. */
    scaled_sums *plain;
    outline shape; /* of the samples in the frames, if it has a capacity */
} power_total;

/* The power of one run. It and the offset stand for 2^exponent times as much. */
typedef struct {
    const double *power;
    double offset; /* the power that was taken out of the bins: see `levels` */
    int exponent;
} run_power;

typedef struct even_fold even_fold;

/* Starts zeroed, must not move once it is planned, and is released whatever became of it. */
typedef struct {
    /* The caller sets these. */
    stream *input; /* measured: see data/signals.h */
    dtype type;    /* of the samples: a working type */
    framing cut;
    const window *taper;
    detrend_mode detrend;
    average_mode average;
    outline shape;          /* the capacity and step of each total's; frames must overlap */
    bool is_cross;          /* one total, of the first two signals together */
    bool needs_all_signals; /* a stretch of every signal is visited before the next stretch */
    bool is_whole;          /* the one frame is all of a signal */
    bool is_live; /* a stretch is visited when it has arrived, with the same bits as from a file */

    /* For whole signals, in frames that overlap by half and are padded only outside the window.
     * Every sample counts: where the plain frames miss the signal's energy by over 0.8 dB, the
     * total is that of frames at every place, also past both ends, which weigh all samples alike.
     * A steady signal keeps the plain frames, and so the window's range. */
    bool counts_all;
    bool seeks_bursts; /* a burst makes a signal unsteady, even if the frames have its energy */

    /* For Hann's window. Each frame has its straight line taken out, and told to `condense`. In one
     * that reaches into the padding, it is the line of the signal's own samples. A rectangular
     * window will do if every frame is such, and then the line is a curve of `trend_degree`. */
    bool levels;
    unsigned trend_degree;

    /* Or NULL, for whole signals. The frame after the last of the stretch that holds `frame`. */
    size_t (*stretch_end)(const void *context, size_t frame);
    /* Or NULL. Turns a run's bins into `width` values that add up. Many threads call it at once. */
    void (*condense)(const void *context, const run_power *run, double *values);
    size_t width;
    /* One call at a time. A signal's stretches come in order, and so do whole signals. */
    bool (*visit)(void *context, power_total *total);
    void *context;
    size_t held_bytes; /* what the caller holds meanwhile */

    /* power_fold_plan sets these. */
    analyser *engine;
    size_t bins, signals;

    /* The rest is private. */
    frame_job job;
    dtype run_type;
    size_t parts; /* the sums in a total */
    size_t scratch_bytes;
    const window_table *exact; /* or NULL */
    const double *weights;     /* of that */
    even_fold *even;
    power_total *totals; /* of the signals of the block in hand */
    size_t total_count;
    double *memory; /* their arrays */
} power_fold;

/* Refuses frames that are beyond the budget. */
bool power_fold_plan(power_fold *fold);

/* It finishes the input, so a fault in that is known before any result is kept. */
bool power_fold_run(power_fold *fold);
void power_fold_release(power_fold *fold);

#endif
