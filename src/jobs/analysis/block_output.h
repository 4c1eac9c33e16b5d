/* The result of a job over frames: time is its last and outermost axis, and it comes in blocks. */
#ifndef JOBS_BLOCK_OUTPUT_H
#define JOBS_BLOCK_OUTPUT_H

#include "io/sink.h"
#include "jobs/analysis/signal_reader.h"

typedef struct {
    const char *path;
    sink_request format;
} output_target;

typedef struct {
    sink *file;
    size_t step;  /* the elements in one step of time */
    bool ordered; /* writes must come one at a time, in order */
} block_output;

/* The reader's signals, each with `rows` values at each of `steps` times, in Fortran order. */
bool layout_of_frames(const signal_reader *reader, dtype type, size_t rows, size_t steps,
                      layout *result);

bool block_output_open(block_output *output, const output_target *target, const layout *result,
                       const resources *limits);
bool block_output_write(const block_output *output, const void *elements, size_t first_step,
                        size_t steps);

/* Commits the file if all is `well`, and otherwise drops it. It need not have been opened. */
bool block_output_close(block_output *output, bool well);

#endif
