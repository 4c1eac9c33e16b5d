/* Many runs of one command, each on a stretch or a file of its own. They go side by side, and hand
 * in their warnings and their tables one at a time, in order. */
#ifndef OPS_TRIALS_H
#define OPS_TRIALS_H

#include "ops/op.h"

typedef struct {
    invocation call; /* with a report, an arena and a share of the resources of its own */
    size_t index;
    void *context; /* the job's */
} trial;

typedef struct {
    size_t count;
    stream *(*open)(trial *own);
    void (*warn)(const trial *own, const char *line);

    /* The table is NULL after a failure, which the trial's report has. A failure in the report of
     * the whole call ends them all. */
    void (*hand_in)(const trial *own, stream *table);
    void *context;
} trials_job;

bool trials_run(const invocation *call, const trials_job *job);

#endif
