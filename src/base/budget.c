#include "base/budget.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/checked.h"

enum {
    ALWAYS_GRANTED = 8 << 20,
    /* Many cores do not make a streaming job large, since a few already outrun the files… */
    SMALL_WORKER_BYTES = 2 << 20,
    SMALL_TEAM_BYTES = 16 << 20,
    /* …and large blocks do not make it serial. */
    LEAST_TEAM = 4,
    LEAST_SHARING_TEAM = 2,
    SHARING_TEAM_BYTES = 256 << 20,
};

size_t budget_bytes(const resources *limits) {
    return size_max(limits->memory, ALWAYS_GRANTED);
}

bool budget_require(const resources *limits, size_t bytes, const char *format, ...) {
    if (bytes <= budget_bytes(limits)) {
        report_reserve(limits->report, bytes);
        return true;
    }
    char subject[REPORT_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(subject, sizeof subject, format, arguments); /* a longer one is cut */
    va_end(arguments);
    return report_fail(limits->report, "%s would take %zu MiB, which is more than --memory allows",
                       subject, size_ceil_div(bytes, 1 << 20));
}

team_size budget_team(const resources *limits, size_t held, size_t each, size_t blocks,
                      bool shares_blocks) {
    each = size_max(each, 1);
    const bool shares = shares_blocks && (each > SMALL_WORKER_BYTES || blocks <= 1);
    const size_t ample = shares ? size_max(SHARING_TEAM_BYTES / each, LEAST_SHARING_TEAM)
                                : size_max(SMALL_TEAM_BYTES / each, LEAST_TEAM);
    const size_t affordable = (limits->memory - size_min(limits->memory, held)) / each;
    const size_t threads = size_max(limits->threads, 1);
    const size_t workers =
        size_max(1, size_min(size_min(threads, blocks), size_min(ample, affordable)));
    report_reserve(limits->report, size_add(held, size_mul(workers, each)));
    return (team_size){(unsigned)workers, shares ? (unsigned)(threads / workers) : 1};
}
