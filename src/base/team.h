/* Sharing numbered tasks among threads, which come from one pool for the whole process. */
#ifndef BASE_TEAM_H
#define BASE_TEAM_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/private.h"

/* The stack of each new thread. The system's default may be as little as 128 KiB, and a task may
 * be a whole job, with decoders and fonts. */
enum { TEAM_STACK_BYTES = 1 << 20 };

/* With that stack, and outside the pool. False if it cannot start. */
bool team_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
    PRIVATE(team_start_thread);

/* `worker` is below the thread count, and no two running calls have the same: it picks scratch. */
typedef void team_task(void *context, size_t task, unsigned worker);

/* Runs tasks 0 to count − 1, handed out in that order, and returns when all are done. The caller
 * is worker 0, and the others round and take signals as it does. A task may wait, or run a team of
 * its own. If a thread cannot start, the others do its share, so this cannot fail. */
void team_run(unsigned threads, size_t count, team_task *run, void *context) PRIVATE(team_run);

/* The same for tasks that only compute, in no fixed order. All such calls together get no more
 * threads than the processors can serve, and those threads leave signals to the program's own. */
void team_compute(unsigned threads, size_t count, team_task *run, void *context)
    PRIVATE(team_compute);

/* The pool's threads start when they are first needed, and end when the last hold is let go. */
void team_hold(void) PRIVATE(team_hold);
void team_let_go(void) PRIVATE(team_let_go);

#endif
