/* Work memory for running plans. FFTW's interface cannot report a failure there, so a plan holds a
 * shelf that has a workspace. All plans that need about as much have the same shelf. */
#ifndef FFTW_WORKSPACE_H
#define FFTW_WORKSPACE_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/memory.h"

typedef struct {
    atomic_bool is_taken;
    _Alignas(CACHE_LINE) char bytes[];
} workspace;

/* It has as many workspaces as the callers that have wanted one at once. */
typedef struct shelf shelf;

/* NULL if there is no memory. */
shelf *shelf_hold(size_t bytes) PRIVATE(shelf_hold);

/* Accepts NULL. */
void shelf_let_go(shelf *held) PRIVATE(shelf_let_go);

/* Without memory for another, the caller waits its turn. */
workspace *workspace_take(shelf *from) PRIVATE(workspace_take);

static inline void workspace_put_back(workspace *taken) {
    atomic_store_explicit(&taken->is_taken, false, memory_order_release);
}

#endif
