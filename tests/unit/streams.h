/* What the tests of streams share. */
#ifndef TESTS_UNIT_STREAMS_H
#define TESTS_UNIT_STREAMS_H

#include <stdlib.h>

#include "base/arena.h"
#include "data/stream.h"
#include "unit/unit.h"

static arena case_arena;

static inline void release_case_arena(void) {
    arena_release(&case_arena);
}

/* They last, with all that is made under them, until the case's process ends. */
static inline const resources *test_limits(unsigned threads, size_t memory, report *problems) {
    const resources limits = {threads, memory, problems, .arena = &case_arena};
    ck_assert(case_arena.last != NULL || atexit(release_case_arena) == 0);
    const resources *lasting = arena_copy(&limits, &limits, sizeof limits);
    ck_assert_ptr_nonnull(lasting);
    return lasting;
}

/* It describes a tensor, and has no elements yet. A rate of 0 gives it no labels. */
static inline stream *test_stream(const layout *tensor, double rate, const resources *limits) {
    stream *made = stream_create("test", limits);
    ck_assert_ptr_nonnull(made);
    made->layout = *tensor;
    if (tensor->rank > 0) {
        made->labels.axes[tensor->rank - 1] = axis_of_time(rate);
    }
    return made;
}

#endif
