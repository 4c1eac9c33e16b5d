/* Memory and clean-ups that last until a job ends. Labels and options live here, so that copies of
 * them can share their texts and lists, and a failure has nothing to free. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#include "base/resources.h"

/* Starts zeroed. Any thread may add to it. */
typedef struct arena {
    _Atomic(struct arena_block *) last;
} arena;

/* These add to limits->arena. They give NULL or false, with the cause in the report, if there is
 * no memory. The first gives zeros. */
void *arena_allocate(const resources *limits, size_t count, size_t size);
void *arena_copy(const resources *limits, const void *bytes, size_t count);
char *arena_text(const resources *limits, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Calls `release` when the job ends, or at once after a failure. */
bool arena_defer(const resources *limits, void (*release)(void *thing), void *thing);

/* The latest addition goes first. */
void arena_release(arena *all);

#endif
