/* The ranks that mpirun has started, as a group. */
#ifndef MPI_WORLD_H
#define MPI_WORLD_H

#include "base/group.h"
#include "base/resources.h"

typedef struct world world;

/* Starts MPI. No message and no call on a file will move more than `most_bytes`. NULL on failure.
 */
world *world_join(size_t most_bytes, report *problems);

group *world_group(world *all);

/* Collective. How many ranks run on this machine. 0 if a rank has failed. */
size_t world_neighbours(world *all);

/* Collective. Gives the limits this group, and the least threads and memory that any rank has, so
 * that all make the same plan. */
bool world_share_limits(world *all, const char *directory, resources *limits);

typedef enum {
    WORLD_SUCCEEDED,
    WORLD_FAILED_HERE, /* on exactly one rank, whose report has the cause */
    WORLD_FAILED_ELSEWHERE,
} world_verdict;

/* Collective, and the only such call that a rank makes after its own failure. */
world_verdict world_conclude(world *all, bool well);

/* Ends MPI. */
void world_leave(world *all);

#endif
