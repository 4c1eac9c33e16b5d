#include "fft/ranges.h"

#include "base/checked.h"
#include "base/team.h"

enum {
    RANGES_PER_THREAD = 16, /* so that a late or slow thread holds nobody up for long */
    BYTES_PER_THREAD =
        512 << 10 /* a sweep over less gains less than moving it between caches costs */
};

typedef struct {
    range_task *run;
    const void *context;
    size_t count, length, ranges;
} shared_loop;

static void run_range(void *context, size_t range, unsigned worker) {
    const shared_loop *loop = context;
    const size_t first = range * loop->length;
    const size_t end = range + 1 == loop->ranges ? loop->count : first + loop->length;
    loop->run(loop->context, first, end, worker);
}

void ranges_share(workers threads, size_t count, size_t grain, range_task *run,
                  const void *context) {
    const size_t length = size_max(count / grain / RANGES_PER_THREAD / threads.count, 1) * grain;
    shared_loop loop = {run, context, count, length, size_max(count / length, 1)};
    team_compute(threads.count, loop.ranges, run_range, &loop);
}

unsigned threads_worth(unsigned threads, size_t bytes) {
    return (unsigned)size_max(size_min(threads, bytes / BYTES_PER_THREAD), 1);
}
