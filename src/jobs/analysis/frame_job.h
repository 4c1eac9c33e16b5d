/* What every analysis holds: a source, cut into frames, windowed and transformed. */
#ifndef JOBS_FRAME_JOB_H
#define JOBS_FRAME_JOB_H

#include "jobs/analysis/frame_walker.h"
#include "signal/analyser.h"

/* Starts zeroed, and is released whatever became of it. */
typedef struct {
    signal_reader reader;
    window taper;
    frame_walk walk;
    analyser *engine;
} frame_job;

bool frame_job_open(frame_job *job, source *input, fftk_precision precision,
                    const resources *limits);

/* Once walk.cut is set. */
size_t frame_job_bins(const frame_job *job);

/* Once the window, and the caller's part of the walk, are set. */
bool frame_job_plan(frame_job *job, detrend_mode detrend);

void frame_job_release(frame_job *job);

#endif
