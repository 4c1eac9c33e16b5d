/* How much of the machine this process may use. */
#ifndef CLI_HOST_H
#define CLI_HOST_H

#include <stddef.h>

/* `root` goes before /proc and /sys: it is "" but in tests. */

/* By the affinity mask and the cgroup's quota. */
unsigned host_cpus(const char *root);

/* The least of the physical memory, the cgroup's limit and those of ulimit -v and -d. */
size_t host_memory(const char *root);

/* A ulimit counts what threads reserve and never touch. Before any starts, this makes them reserve
 * less, and gives as many of those wanted as have their stacks in an eighth of the limit. */
unsigned host_fit_threads(unsigned wanted);

/* Lets each thread keep the chunks that nested views take and free at every read. */
void host_keep_chunks(void);

/* How much of what it frees each thread may keep for its next buffers, which then need no new
 * pages. Other threads cannot use that. */
void host_keep_freed_memory(size_t bytes_each);

#endif
