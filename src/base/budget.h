/* The one rule of what fits in memory. No answer that changes a result looks at the threads.
 * What these functions grant they also reserve: see report_reserve. */
#ifndef BASE_BUDGET_H
#define BASE_BUDGET_H

#include "base/resources.h"

/* The bytes that a job may hold. A few MiB are always granted: the program itself is as large. */
size_t budget_bytes(const resources *limits);

/* Refuses `bytes` that do not fit. The format says what would take them, as the subject of the
 * message: "FILE: frames of size 4096". */
bool budget_require(const resources *limits, size_t bytes, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

typedef struct {
    unsigned workers;      /* each holds a block */
    unsigned threads_each; /* share the work of that block */
} team_size;

/* For workers that each hold `each` bytes, beside the job's own `held`. There is at least one.
 * With `shares_blocks`, the threads that get no large block of their own help with another's. */
team_size budget_team(const resources *limits, size_t held, size_t each, size_t blocks,
                      bool shares_blocks);

#endif
