#include "fftw/copy.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "fftw/request.h"

/* A transposition reads this many rows side by side, whose lines stay in the cache. */
enum { STRIP = 16 };

struct copy_plan {
    size_t element_bytes, strip;
    size_t depth;      /* at least 2 */
    copy_loop loops[]; /* the innermost first */
};

static int by_written_stride(const void *a, const void *b) {
    const size_t first = stride_size(((const copy_loop *)a)->to);
    const size_t second = stride_size(((const copy_loop *)b)->to);
    return (first > second) - (first < second);
}

/* Drops the loops that only lengthen the element, or the loop inside them. */
static void merge_loops(copy_plan *plan, size_t depth) {
    for (size_t i = 0; i < depth; i++) {
        const copy_loop next = plan->loops[i];
        const ptrdiff_t bytes = (ptrdiff_t)plan->element_bytes;
        copy_loop *inner = &plan->loops[size_max(plan->depth, 1) - 1];
        if (plan->depth == 0 && next.from == bytes && next.to == bytes) {
            plan->element_bytes *= next.count;
        } else if (plan->depth > 0 && next.from == inner->from * (ptrdiff_t)inner->count &&
                   next.to == inner->to * (ptrdiff_t)inner->count) {
            inner->count *= next.count;
        } else if (next.count > 1) {
            plan->loops[plan->depth++] = next;
        }
    }
}

copy_plan *copy_plan_create(const copy_loop *loops, size_t depth, size_t element_bytes) {
    copy_plan *plan = malloc(sizeof *plan + (depth + 2) * sizeof *loops);
    if (plan == NULL) {
        return NULL;
    }
    *plan = (copy_plan){.element_bytes = element_bytes};
    memcpy(plan->loops, loops, depth * sizeof *loops);
    qsort(plan->loops, depth, sizeof *loops, by_written_stride);
    merge_loops(plan, depth);
    size_t nearest = 0;
    for (size_t i = 1; i < plan->depth; i++) {
        if (stride_size(plan->loops[i].from) < stride_size(plan->loops[nearest].from)) {
            nearest = i;
        }
    }
    while (plan->depth < 2) {
        plan->loops[plan->depth++] = (copy_loop){.count = 1};
    }
    plan->strip = nearest > 0 ? STRIP : plan->loops[0].count;
    if (nearest > 1) {
        const copy_loop second = plan->loops[1];
        plan->loops[1] = plan->loops[nearest];
        plan->loops[nearest] = second;
    }
    return plan;
}

__attribute__((always_inline)) static inline void
copy_plane(const copy_plan *plan, const char *from, char *to, size_t bytes) {
    const copy_loop inner = plan->loops[0];
    const copy_loop outer = plan->loops[1];
    for (size_t first = 0; first < inner.count; first += plan->strip) {
        const ptrdiff_t end = (ptrdiff_t)size_min(first + plan->strip, inner.count);
        for (ptrdiff_t row = 0; row < (ptrdiff_t)outer.count; row++) {
#pragma GCC unroll 4
            for (ptrdiff_t i = (ptrdiff_t)first; i < end; i++) {
                memcpy(to + (row * outer.to + i * inner.to),
                       from + (row * outer.from + i * inner.from), bytes);
            }
        }
    }
}

static void copy_from_level(const copy_plan *plan, size_t level, const char *from, char *to) {
    if (level > 1) {
        const copy_loop *loop = &plan->loops[level];
        for (ptrdiff_t i = 0; i < (ptrdiff_t)loop->count; i++) {
            copy_from_level(plan, level - 1, from + i * loop->from, to + i * loop->to);
        }
    } else if (plan->element_bytes == 4) {
        copy_plane(plan, from, to, 4);
    } else if (plan->element_bytes == 8) {
        copy_plane(plan, from, to, 8);
    } else if (plan->element_bytes == 16) {
        copy_plane(plan, from, to, 16);
    } else {
        copy_plane(plan, from, to, plan->element_bytes);
    }
}

void copy_plan_run(const copy_plan *plan, const char *from, char *to) {
    copy_from_level(plan, plan->depth - 1, from, to);
}
