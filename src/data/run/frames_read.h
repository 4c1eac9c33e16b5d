/* How a frame job fills a block. The block's input buffer holds its description, the room
 * of the predictor, a row of padded samples for each signal, and then the samples as they were
 * read, if they lie otherwise. */
#ifndef DATA_RUN_FRAMES_READ_H
#define DATA_RUN_FRAMES_READ_H

#include "data/run/frames.h"

/* Sets row_bytes and staging_offset for the job's walk, and returns the bytes of the buffer. */
size_t frames_lay_out(frame_job *job);

/* These fit a block_job whose context is the frame job. */
pump_result frames_read(void *context, job_block *work);
size_t frames_ready(void *context, size_t first);

/* Turns what was read into padded rows. Many threads may call it at once. */
void frames_unpack(const frame_job *job, const job_block *work);

size_t frames_in(const frame_job *job, size_t length);

static inline bool frames_roll(const frame_job *job) {
    return job->rolls && job->walk == WALK_ACROSS;
}

#endif
