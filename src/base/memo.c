#include "base/memo.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"

enum { MOST_IDLE_TABLES = 32 };

typedef struct entry {
    struct entry *older;
    memo *owner;
    memo_order order;
    size_t loans;
    _Alignas(CACHE_LINE) char table[];
} entry;

struct memo {
    pthread_mutex_t lock;
    size_t idle_bytes;
    entry *newest;
};

memo *memo_create(size_t idle_bytes) {
    memo *self = malloc(sizeof *self);
    if (self != NULL) {
        *self = (memo){PTHREAD_MUTEX_INITIALIZER, idle_bytes, NULL};
    }
    return self;
}

/* Keeps the idle tables that were borrowed last, as far as they fit. */
static void trim(memo *self, size_t room) {
    size_t kept = 0;
    for (entry **link = &self->newest; *link != NULL;) {
        entry *each = *link;
        const size_t bytes = memory_footprint(sizeof *each + each->order.bytes);
        if (each->loans == 0 && (bytes > room || kept == MOST_IDLE_TABLES)) {
            *link = each->older;
            free(each);
        } else {
            room -= each->loans == 0 ? bytes : 0;
            kept += each->loans == 0;
            link = &each->older;
        }
    }
}

void memo_destroy(memo *self) {
    if (self != NULL) {
        trim(self, 0);
        (void)pthread_mutex_destroy(&self->lock);
        free(self);
    }
}

/* An order with no `fill` is for room. */
static bool serves(const entry *kept, const memo_order *order) {
    bool same = kept->order.fill == order->fill && kept->order.bytes == order->bytes &&
                (order->fill != NULL || kept->loans == 0);
    for (size_t i = 0; same && i < MEMO_NUMBERS; i++) {
        same = kept->order.numbers[i] == order->numbers[i];
    }
    return same;
}

/* Lends the table that is kept for the order, or else `made`, which may be NULL. */
static entry *lend(memo *self, const memo_order *order, entry *made) {
    (void)pthread_mutex_lock(&self->lock);
    entry **link = &self->newest;
    while (*link != NULL && !serves(*link, order)) {
        link = &(*link)->older;
    }
    entry *found = *link != NULL ? *link : made;
    if (*link != NULL) {
        *link = found->older;
    }
    if (found != NULL) {
        found->loans++;
        found->older = self->newest;
        self->newest = found;
    }
    (void)pthread_mutex_unlock(&self->lock);
    return found;
}

/* A table is filled outside the lock, so two threads may both make it. One of them is kept. */
static void *borrow(memo *self, const memo_order *order) {
    entry *found = self != NULL ? lend(self, order, NULL) : NULL;
    if (found != NULL) {
        return found->table;
    }
    entry *made = memory_allocate(size_add(sizeof *made, order->bytes));
    if (made == NULL || (order->fill != NULL && !order->fill(order->context, made->table))) {
        free(made);
        return NULL;
    }
    made->owner = self;
    made->order = *order;
    made->loans = 0;
    found = self != NULL ? lend(self, order, made) : made;
    if (found != made) {
        free(made);
    }
    return found->table;
}

const void *memo_borrow(memo *self, const memo_order *order) {
    return borrow(self, order);
}

void *memo_borrow_room(memo *self, size_t bytes) {
    return borrow(self, &(memo_order){.bytes = memory_footprint(size_add(bytes, sizeof(entry))) -
                                               sizeof(entry)});
}

void memo_return(const void *table) {
    if (table == NULL) {
        return;
    }
    entry *lent = (entry *)(void *)((char *)table - offsetof(entry, table));
    memo *self = lent->owner;
    if (self == NULL) {
        free(lent);
        return;
    }
    (void)pthread_mutex_lock(&self->lock);
    lent->loans--;
    trim(self, self->idle_bytes);
    (void)pthread_mutex_unlock(&self->lock);
}
