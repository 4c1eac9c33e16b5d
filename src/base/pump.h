/* Moves numbered blocks through read, compute and write on all threads. A block stays on one
 * thread, and so in its cache, from first to last. */
#ifndef BASE_PUMP_H
#define BASE_PUMP_H

#include "base/resources.h"

typedef enum { PUMP_BLOCK, PUMP_END, PUMP_FAILED } pump_result;

/* `worker` is below the thread count, and picks the buffers that carry the block from read
 * to write. A function that fails has put the cause in the report. */
typedef struct {
    pump_result (*read)(void *context, size_t block, unsigned worker);
    bool (*compute)(void *context, size_t block, unsigned worker); /* may be NULL */
    bool (*write)(void *context, size_t block, unsigned worker);   /* may be NULL */
    bool ordered_read;  /* one read at a time, in order: for a source that cannot seek */
    bool ordered_write; /* the same for writes: also for sums that must not depend on threads */
    size_t blocks;      /* SIZE_MAX: until a read gives PUMP_END */
    void *context;
} pump_job;

/* Reports progress, and stops at the first failure. */
bool pump_run(const pump_job *job, const resources *limits);

#endif
