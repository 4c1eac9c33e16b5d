/* Sharing a loop among threads, in ranges. */
#ifndef FFT_RANGES_H
#define FFT_RANGES_H

#include <stdbool.h>
#include <stddef.h>

#include "base/private.h"

/* So many threads, the caller among them. */
typedef struct {
    unsigned count;
} workers;

typedef void range_task(const void *context, size_t first, size_t end, unsigned worker);

void ranges_share(workers threads, size_t count, size_t grain, range_task *run, const void *context)
    PRIVATE(ranges_share);

/* Covers 0 to `count` with ranges that start at multiples of `grain`, and are at least that long if
 * `count` is. */
static inline void ranges_run(workers threads, size_t count, size_t grain, range_task *run,
                              const void *context) {
    if (threads.count <= 1) {
        run(context, 0, count, 0);
    } else {
        ranges_share(threads, count, grain, run, context);
    }
}

/* How many of the threads are worth waking for a sweep over so many bytes. */
unsigned threads_worth(unsigned threads, size_t bytes) PRIVATE(threads_worth);

/* Whether the threads should take separate items. With only a few, they share each item instead. */
static inline bool has_items_for(unsigned threads, size_t items) {
    return threads > 1 && items >= (size_t)4 * threads;
}

#endif
