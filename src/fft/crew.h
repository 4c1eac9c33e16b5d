/* The threads of one plan. They start when first needed, and last until the plan ends. After a job
 * they watch for the next one for a moment, and then sleep. */
#ifndef FFT_CREW_H
#define FFT_CREW_H

#include "base/team.h"

typedef struct crew crew;

/* For at most so many threads, the caller among them. NULL if there is no memory. */
crew *crew_create(unsigned threads) PRIVATE(crew_create);

/* Accepts NULL. */
void crew_destroy(crew *all) PRIVATE(crew_destroy);

/* As team_run, but in no fixed order. A caller does all the tasks itself while the crew works for
 * another, and in a process that was forked after the threads started. */
void crew_run(crew *all, unsigned threads, size_t count, team_task *run, void *context)
    PRIVATE(crew_run);

#endif
