/* Sharing numbered tasks among threads. */
#ifndef BASE_TEAM_H
#define BASE_TEAM_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/private.h"

/* The stack of each new thread. The system's default may be as little as 128 KiB, and a task may
 * be a whole job, with decoders and fonts. */
enum { TEAM_STACK_BYTES = 1 << 20 };

/* With that stack. False if it cannot start. */
bool team_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
    PRIVATE(team_start_thread);

/* `worker` is below the thread count, and no two running calls have the same: it picks scratch. */
typedef void team_task(void *context, size_t task, unsigned worker);

/* Runs tasks 0 to count − 1, handed out in that order, and returns when all are done. The caller
 * is worker 0. If a thread cannot start, the others do its share, so this cannot fail. */
void team_run(unsigned threads, size_t count, team_task *run, void *context) PRIVATE(team_run);

#endif
