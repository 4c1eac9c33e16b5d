/* For frames.c and stage.c: the warning that frames_note_non_finite leads to. */
#ifndef DATA_RUN_FRAMES_NON_FINITE_H
#define DATA_RUN_FRAMES_NON_FINITE_H

#include "data/run/frames.h"

/* Finishes the input. It says nothing if nothing was found, or if that has told of it: only the
 * first stream to meet a NaN knows where it stood. */
bool frames_warn_of_non_finite(const frame_job *job);

#endif
