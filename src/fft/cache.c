/* The calls on locks fail only for ones that are not valid. Nothing is allocated or freed under the
 * cache's lock, since an allocator may take its own first when the process forks. */
#include "fft/cache.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"

enum { BUCKET_BITS = 8, MOST_IDLE_ITEMS = 32, MOST_IDLE_BYTES = 8 << 20 };

typedef struct entry {
    struct entry *next;  /* in its bucket */
    struct entry *older; /* among the idle, or among those about to be freed */
    const cache_kind *kind;
    const size_t *key; /* it follows the item */
    size_t key_words, owners, held_bytes;
    uint64_t hash;
    pthread_mutex_t making; /* so that only those who want this item wait for it */
    atomic_bool is_made;
    max_align_t item[];
} entry;

static struct {
    pthread_mutex_t lock;
    bool is_open; /* otherwise nothing is shared */
    entry *idle;  /* the newest first */
} cache = {.lock = PTHREAD_MUTEX_INITIALIZER};

static entry *buckets[1 << BUCKET_BITS];

static void lock(void) {
    (void)pthread_mutex_lock(&cache.lock);
}

static void unlock(void) {
    (void)pthread_mutex_unlock(&cache.lock);
}

static entry **bucket_of(const entry *one) {
    return &buckets[one->hash >> (64 - BUCKET_BITS)];
}

static entry *new_entry(const cache_kind *kind, const size_t *key, size_t key_words) {
    const size_t item_bytes = size_round_up(kind->bytes, sizeof *key);
    entry *one = malloc(sizeof *one + item_bytes + key_words * sizeof *key);
    if (one != NULL) {
        *one = (entry){.kind = kind,
                       .key = memcpy((char *)one->item + item_bytes, key, key_words * sizeof *key),
                       .key_words = key_words,
                       .making = PTHREAD_MUTEX_INITIALIZER};
        for (size_t i = 0; i < key_words; i++) {
            one->hash = (one->hash + key[i]) * UINT64_C(0x9E3779B97F4A7C15);
        }
    }
    return one;
}

static void free_entries(entry *first) {
    while (first != NULL) {
        entry *one = first;
        first = one->older;
        if (one->is_made) {
            one->kind->release(one->item);
        }
        (void)pthread_mutex_destroy(&one->making);
        free(one);
    }
}

static bool are_equal(const entry *a, const entry *b) {
    return a->hash == b->hash && a->kind == b->kind && a->key_words == b->key_words &&
           memcmp(a->key, b->key, a->key_words * sizeof *a->key) == 0;
}

/* Under the lock. Gives the idle entries that may not stay, which nobody can find any more. */
static entry *trim(size_t most_items) {
    entry *gone = NULL;
    size_t items = 0;
    size_t bytes = 0;
    for (entry **link = &cache.idle; *link != NULL;) {
        entry *one = *link;
        if (one->is_made && items < most_items && one->held_bytes <= MOST_IDLE_BYTES - bytes) {
            items++;
            bytes += one->held_bytes;
            link = &one->older;
            continue;
        }
        entry **place = bucket_of(one);
        while (*place != one) {
            place = &(*place)->next;
        }
        *place = one->next;
        *link = one->older;
        one->older = gone;
        gone = one;
    }
    return gone;
}

/* The entry that equals `fresh`, or else that one. */
static entry *own(entry *fresh) {
    lock();
    entry *found = cache.is_open ? *bucket_of(fresh) : NULL;
    while (found != NULL && !are_equal(found, fresh)) {
        found = found->next;
    }
    entry *gone = fresh;
    if (found == NULL) {
        gone = trim(MOST_IDLE_ITEMS);
        found = fresh;
        found->next = *bucket_of(found);
        *bucket_of(found) = found;
    } else if (found->owners == 0) {
        entry **link = &cache.idle;
        while (*link != found) {
            link = &(*link)->older;
        }
        *link = found->older;
    }
    found->owners++;
    unlock();
    free_entries(gone);
    return found;
}

void *cache_take(const cache_kind *kind, const size_t *key, size_t key_words, void *context) {
    entry *one = new_entry(kind, key, key_words);
    if (one == NULL) {
        return NULL;
    }
    one = own(one);
    bool is_made = one->is_made;
    if (!is_made) {
        (void)pthread_mutex_lock(&one->making);
        is_made = one->is_made || kind->make(one->item, context, &one->held_bytes);
        one->is_made = is_made;
        (void)pthread_mutex_unlock(&one->making);
    }
    if (!is_made) {
        cache_drop(one->item);
    }
    return is_made ? one->item : NULL;
}

static void disown(void *item, bool trims) {
    entry *one = (entry *)(void *)((char *)item - offsetof(entry, item));
    entry *gone = NULL;
    lock();
    if (--one->owners == 0) {
        one->older = cache.idle;
        cache.idle = one;
        gone = trims ? trim(cache.is_open ? MOST_IDLE_ITEMS : 0) : NULL;
    }
    unlock();
    free_entries(gone);
}

void cache_drop(void *item) {
    disown(item, true);
}

void cache_set_aside(void *item) {
    disown(item, false);
}

void cache_clear(void) {
    lock();
    entry *gone = trim(0);
    unlock();
    free_entries(gone);
}

/* Whoever was making an item has stayed behind in the parent, so the child makes it anew. */
static void resume_in_child(void) {
    for (size_t i = 0; i < sizeof buckets / sizeof(entry *); i++) {
        for (entry *one = buckets[i]; one != NULL; one = one->next) {
            if (!one->is_made) {
                (void)pthread_mutex_init(&one->making, NULL);
            }
        }
    }
    unlock();
}

__attribute__((constructor(101))) static void open_cache(void) {
    cache.is_open = pthread_atfork(lock, unlock, resume_in_child) == 0;
}

/* For dlclose. At an exit, another thread may have the lock, and the memory goes anyway. */
__attribute__((destructor(101))) static void close_cache(void) {
    if (pthread_mutex_trylock(&cache.lock) == 0) {
        cache.is_open = false;
        unlock();
        cache_clear();
    }
}
