#include "fftw/workspace.h"

#include <sched.h>
#include <stdlib.h>

#include "base/checked.h"
#include "fft/cache.h"

enum { MOST_CALLERS = 1024, SIZES_PER_OCTAVE = 4 };

struct shelf {
    size_t bytes;
    _Atomic(workspace *) places[MOST_CALLERS]; /* filled from the first */
};

/* A thread tries the place that it had last, whose memory is in its processor's cache. */
#ifdef __GLIBC__
__attribute__((tls_model("initial-exec")))
#endif
static _Thread_local size_t usual_place;

static workspace *new_workspace(size_t bytes, bool is_taken) {
    workspace *made = memory_allocate(bytes);
    if (made != NULL) {
        atomic_init(&made->is_taken, is_taken);
    }
    return made;
}

static bool make_shelf(void *item, void *bytes, size_t *held_bytes) {
    shelf *made = item;
    *made = (shelf){.bytes = *(const size_t *)bytes};
    atomic_init(&made->places[0], new_workspace(made->bytes, false));
    *held_bytes = SIZE_MAX; /* it may grow, so it goes with its last plan */
    return made->places[0] != NULL;
}

static void release_shelf(void *item) {
    shelf *old = item;
    for (size_t i = 0; i < MOST_CALLERS && old->places[i] != NULL; i++) {
        free(old->places[i]);
    }
}

shelf *shelf_hold(size_t bytes) {
    static const cache_kind shelves = {sizeof(shelf), make_shelf, release_shelf};
    bytes = size_add(sizeof(workspace), bytes);
    size_t step = 1;
    while (bytes / step / 2 >= SIZES_PER_OCTAVE) {
        step *= 2;
    }
    bytes = size_round_up(bytes, step);
    return cache_take(&shelves, &bytes, 1, &bytes);
}

void shelf_let_go(shelf *held) {
    if (held != NULL) {
        cache_drop(held);
    }
}

static bool try_to_take(workspace *one) {
    return one != NULL && !atomic_load_explicit(&one->is_taken, memory_order_relaxed) &&
           !atomic_exchange_explicit(&one->is_taken, true, memory_order_acquire);
}

/* The place of a workspace that is now taken, or MOST_CALLERS if there is none to be had. */
static size_t find_or_add(shelf *from) {
    size_t place = 0;
    for (; place < MOST_CALLERS && from->places[place] != NULL; place++) {
        if (try_to_take(from->places[place])) {
            return place;
        }
    }
    workspace *added = place < MOST_CALLERS ? new_workspace(from->bytes, true) : NULL;
    for (; added != NULL && place < MOST_CALLERS; place++) {
        workspace *none = NULL;
        if (atomic_compare_exchange_strong(&from->places[place], &none, added)) {
            return place;
        }
    }
    free(added);
    return MOST_CALLERS;
}

workspace *workspace_take(shelf *from) {
    workspace *usual = from->places[usual_place];
    if (try_to_take(usual)) {
        return usual;
    }
    size_t place = 0;
    while ((place = find_or_add(from)) == MOST_CALLERS) {
        (void)sched_yield();
    }
    usual_place = place;
    return from->places[place];
}
