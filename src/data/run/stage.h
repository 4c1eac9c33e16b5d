/* A stage wraps a stream of signals, and computes each frame of each signal as it is read. Stages
 * chain, and any job can read one: see blocks.h. It can seek if its input can.
 *
 * The result has the labels of the input, and none for a new axis. The caller changes them. */
#ifndef DATA_RUN_STAGE_H
#define DATA_RUN_STAGE_H

#include "data/run/frames.h"

/* Consecutive frames of one signal. */
typedef struct {
    size_t signal;       /* in C order */
    size_t first, count; /* frames */
    const void *samples; /* padded, from the start of the first frame */
    size_t length;       /* of the signal, or LENGTH_UNKNOWN if it goes on past these frames */
    void *out;           /* has room for the steps of all those frames… */
    size_t steps;        /* …of which only this many are used, at the end of the signal */
    void *scratch;       /* aligned to a cache line */
    bool *overflows;     /* set it if a result is too large for its type: the job then fails */
} frame_run;

typedef struct {
    dtype type; /* that the samples are read as: a working type */
    framing cut;
    dtype result_type;
    size_t steps; /* of the result's last axis that each frame gives */
    size_t rows;  /* the length of a new axis before it, as of bins; or 0 for none */
    /* The result's length for signals of `samples`. NULL: the steps of the cut's frames. */
    size_t (*length)(const void *context, size_t samples);
    /* Or NULL. For frames that give different numbers of steps, from 1 up to `steps`: where a
     * frame's results start. It needs `length`. */
    size_t (*first_step)(const void *context, size_t frame);
    footprint scratch;        /* a unit is a frame */
    size_t held_bytes;        /* of the context */
    bool rolls;               /* as in frame_job */
    bool warns_of_non_finite; /* samples; the results must have a working type */
    size_t *input_length;     /* or NULL: gets that of the signals, by the time the result ends */

    /* Writes (steps, rows) values. Many threads call it at once. A frame's bits must not depend on
     * which others come with it. */
    void (*compute)(const void *context, const frame_run *run);
    void (*release)(void *context); /* or NULL */
    void *context;
} stage_spec;

/* For a stream that nothing has read yet. The stage takes the context, also after a failure. */
bool stage_add(stream *input, const stage_spec *spec);

#endif
