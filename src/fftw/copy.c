#include "fftw/copy.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "fftw/request.h"

/* A transposition reads this many rows side by side, whose lines stay in the cache. */
enum { STRIP = 16 };

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

struct copy_plan {
    copy_mode mode;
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

copy_plan *copy_plan_create(const copy_loop *loops, size_t depth, size_t element_bytes,
                            copy_mode mode) {
    copy_plan *plan = malloc(sizeof *plan + (depth + 2) * sizeof *loops);
    if (plan == NULL) {
        return NULL;
    }
    *plan = (copy_plan){mode, .element_bytes = element_bytes};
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

typedef float floats __attribute__((vector_size(16)));
typedef double doubles __attribute__((vector_size(16)));

typedef union {
    floats f;
    doubles d;
} vector;

/* Two vectors of parts become two of pairs, or the reverse. */
ALWAYS_INLINE void shuffle(const char *from, ptrdiff_t from_apart, char *to, ptrdiff_t to_apart,
                           size_t bytes, copy_mode mode) {
    vector a, b, first, second;
    memcpy(&a, from, sizeof a);
    memcpy(&b, from + from_apart, sizeof b);
    if (bytes == sizeof(double)) {
        first.d = (doubles){a.d[0], b.d[0]};
        second.d = (doubles){a.d[1], b.d[1]};
    } else if (mode == COPY_JOINING) {
        first.f = (floats){a.f[0], b.f[0], a.f[1], b.f[1]};
        second.f = (floats){a.f[2], b.f[2], a.f[3], b.f[3]};
    } else {
        first.f = (floats){a.f[0], a.f[2], b.f[0], b.f[2]};
        second.f = (floats){a.f[1], a.f[3], b.f[1], b.f[3]};
    }
    memcpy(to, &first, sizeof first);
    memcpy(to + to_apart, &second, sizeof second);
}

ALWAYS_INLINE void copy_row(copy_loop row, const char *from, char *to, ptrdiff_t apart,
                            size_t bytes, copy_mode mode) {
    const bool joins = mode == COPY_JOINING;
    const ptrdiff_t size = (ptrdiff_t)bytes, whole = sizeof(vector);
    ptrdiff_t i = 0;
    if (mode != COPY_PLAIN && row.from == (joins ? size : 2 * size) &&
        row.to == (joins ? 2 * size : size)) {
#pragma GCC unroll 2
        for (; i + whole / size <= (ptrdiff_t)row.count; i += whole / size) {
            shuffle(from + i * row.from, joins ? apart : whole, to + i * row.to,
                    joins ? whole : apart, bytes, mode);
        }
    }
#pragma GCC unroll 4
    for (; i < (ptrdiff_t)row.count; i++) {
        memcpy(to + i * row.to, from + i * row.from, bytes);
        if (mode != COPY_PLAIN) {
            memcpy(to + (i * row.to + (joins ? size : apart)),
                   from + (i * row.from + (joins ? apart : size)), bytes);
        }
    }
}

ALWAYS_INLINE void copy_plane(const copy_plan *plan, const char *from, char *to, ptrdiff_t apart,
                              size_t bytes, copy_mode mode) {
    const copy_loop inner = plan->loops[0];
    const copy_loop outer = plan->loops[1];
    for (size_t first = 0; first < inner.count; first += plan->strip) {
        const copy_loop row = {size_min(plan->strip, inner.count - first), inner.from, inner.to};
        for (ptrdiff_t i = 0; i < (ptrdiff_t)outer.count; i++) {
            copy_row(row, from + (i * outer.from + (ptrdiff_t)first * inner.from),
                     to + (i * outer.to + (ptrdiff_t)first * inner.to), apart, bytes, mode);
        }
    }
}

ALWAYS_INLINE void copy_reals(const copy_plan *plan, const char *from, char *to, ptrdiff_t apart,
                              size_t bytes) {
    if (plan->mode == COPY_PLAIN) {
        copy_plane(plan, from, to, apart, bytes, COPY_PLAIN);
    } else if (plan->mode == COPY_JOINING) {
        copy_plane(plan, from, to, apart, bytes, COPY_JOINING);
    } else {
        copy_plane(plan, from, to, apart, bytes, COPY_PARTING);
    }
}

static void copy_from_level(const copy_plan *plan, size_t level, const char *from, char *to,
                            ptrdiff_t apart) {
    if (level > 1) {
        const copy_loop *loop = &plan->loops[level];
        for (ptrdiff_t i = 0; i < (ptrdiff_t)loop->count; i++) {
            copy_from_level(plan, level - 1, from + i * loop->from, to + i * loop->to, apart);
        }
    } else if (plan->element_bytes == sizeof(float)) {
        copy_reals(plan, from, to, apart, sizeof(float));
    } else if (plan->element_bytes == sizeof(double)) {
        copy_reals(plan, from, to, apart, sizeof(double));
    } else if (plan->element_bytes == 2 * sizeof(double)) {
        copy_plane(plan, from, to, apart, 2 * sizeof(double), COPY_PLAIN);
    } else {
        copy_plane(plan, from, to, apart, plan->element_bytes, COPY_PLAIN);
    }
}

void copy_plan_run(const copy_plan *plan, const char *from, char *to, ptrdiff_t apart) {
    copy_from_level(plan, plan->depth - 1, from, to, apart);
}
