/* Things that never change once they are made, shared by all who ask with the same key. A few that
 * nobody owns stay, in case they are asked for again. Any thread may call, also after a fork. */
#ifndef FFT_CACHE_H
#define FFT_CACHE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/private.h"

typedef struct {
    size_t bytes;
    /* Fills the item and tells what memory it holds, or leaves nothing to release. */
    bool (*make)(void *item, void *context, size_t *held_bytes);
    void (*release)(void *item);
} cache_kind;

/* Makes the caller an owner. Of those who ask at once, one makes the item and the others wait.
 * NULL if there is no memory, or `make` fails. */
void *cache_take(const cache_kind *kind, const size_t *key, size_t key_words, void *context)
    PRIVATE(cache_take);

void cache_drop(void *item) PRIVATE(cache_drop);

/* The same, but however large the item is, it stays until another is made or dropped. */
void cache_set_aside(void *item) PRIVATE(cache_set_aside);

/* Frees all that nobody owns. */
void cache_clear(void) PRIVATE(cache_clear);

#endif
