/* A stage is a source that wraps a source: it computes each frame of each signal as it is read.
 * Stages chain, and any job can read one.
 *
 *     return resample_stage(&input, …) && stft_stage(&input, …) && stage_drain(input, target);
 *
 * A stage has no threads of its own. It runs on those of the job that reads it, and can seek if
 * its input can. */
#ifndef JOBS_RUN_STAGE_H
#define JOBS_RUN_STAGE_H

#include "jobs/run/frames.h"

/* Consecutive frames of one signal. */
typedef struct {
    size_t signal;       /* in C order */
    size_t first, count; /* frames */
    const void *samples; /* padded, from the start of the first frame */
    size_t length;       /* of the signal, or LENGTH_UNKNOWN if it goes on past these frames */
    void *out;           /* has room for the steps of all those frames… */
    size_t steps;        /* …of which only this many are used, at the end of the signal */
    void *scratch;       /* aligned to a cache line */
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
    bool warns_of_non_finite; /* samples, if stage_drain ends its chain; results have a working type
                               */

    double rate; /* of the result; 0 keeps that of the input */
    bool has_center;
    double center_frequency;

    /* Writes (steps, rows) values. Many threads call it at once. A frame's bits must not depend on
     * which others come with it. */
    void (*compute)(const void *context, const frame_run *run);
    void (*release)(void *context); /* or NULL */
    void *context;
} stage_spec;

/* Replaces *input, which is fresh, by the stage. Closing either closes both. The stage takes the
 * context, also after a failure. */
bool stage_add(source **input, const stage_spec *spec);

/* Writes all of a fresh source, whether or not it is a stage, in the type that it describes. */
bool stage_drain(source *input, const destination *target);

#endif
