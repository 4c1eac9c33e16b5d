/* Processes, called ranks, that do one job together. src/mpi/ supplies the functions. A program
 * that works alone has no group, and the helpers at the end take NULL for that.
 *
 * All ranks make the calls that are marked collective, and in the same order. A rank that fails
 * just returns, and the others' next call fails too. */
#ifndef BASE_GROUP_H
#define BASE_GROUP_H

#include <stdbool.h>

#include "base/checked.h"
#include "base/slab.h"

/* Many threads may read and write at once. What a rank writes shows after the next meeting. */
typedef struct group_file group_file;
struct group_file {
    bool (*read_at)(group_file *self, void *bytes, size_t offset, size_t count);
    bool (*write_at)(group_file *self, const void *bytes, size_t offset, size_t count);
    void (*close)(group_file *self);
};

/* A matrix whose stripes are dealt out. `memory` has a slot for each of this rank's. */
typedef struct {
    char *memory;
    size_t columns, width, slot_bytes;
} group_matrix;

enum { MOST_SUMS = 4 };

typedef struct group group;
struct group {
    size_t rank, size;
    const char *directory; /* for temporary files; all ranks can reach it */

    /* Collective. Serves the others until all have come, and fails if their `token` differs. Unless
     * `sums` is NULL, each of its MOST_SUMS numbers becomes the sum over all ranks. */
    bool (*meet)(group *self, size_t token, size_t *sums);

    /* Collective. Opens a regular file to read. */
    bool (*open_input)(group *self, const char *path, group_file **opened);
    /* Collective. Opens the temporary file that rank 0 has at `path`, as `name` in messages. */
    bool (*open_draft)(group *self, const char *path, const char *name, group_file **opened);
    /* Collective. Makes a file of zeros, which lasts until rank 0 closes it. */
    bool (*open_scratch)(group *self, size_t bytes, group_file **opened);

    /* Collective. Serves the matrix under a number, which holds until it is released. */
    bool (*hold)(group *self, const group_matrix *matrix, size_t *number);
    void (*release)(group *self, size_t number);

    /* These move those stripes of a slab that other ranks hold. `elements` is all of it, in C
     * order. They wait until each of the others calls one of them too, or `meet`. */
    bool (*put)(group *self, size_t number, const slab *part, const char *elements);
    bool (*get)(group *self, size_t number, const slab *part, char *elements);
};

typedef struct {
    size_t first, count;
} group_share;

/* Numbered things are dealt out in runs, and rank 0 has a longest one. */
static inline group_share group_share_of(size_t total, size_t rank, size_t size) {
    return (group_share){total / size * rank + size_min(rank, total % size),
                         total / size + (rank < total % size)};
}

static inline group_share group_own_share(const group *all, size_t total) {
    return all == NULL ? (group_share){0, total} : group_share_of(total, all->rank, all->size);
}

static inline bool group_meet(group *all, size_t token, size_t *sums) {
    return all == NULL || all->meet(all, token, sums);
}

static inline bool group_leads(const group *all) {
    return all == NULL || all->rank == 0;
}

static inline void group_close(group_file *file) {
    if (file != NULL) {
        file->close(file);
    }
}

#endif
