/* For frames.c and stage.c: the warning that frames_note_non_finite leads to. */
#ifndef JOBS_RUN_FRAMES_NON_FINITE_H
#define JOBS_RUN_FRAMES_NON_FINITE_H

#include "jobs/run/frames.h"

/* Says nothing if nothing was found. */
void frames_warn_of_non_finite(const frame_job *job);

#endif
