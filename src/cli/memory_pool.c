#include "cli/memory_pool.h"

#include <stdbool.h>

#include "base/checked.h"

static void resize(memory_portion *portion, size_t bytes) {
    portion->pool->taken = portion->pool->taken - portion->taken + bytes;
    portion->taken = bytes;
    (void)pthread_cond_broadcast(&portion->pool->changed);
}

/* Files that hold memory and all wait for more would wait for ever, so then one of them goes on. */
static bool may_take(const memory_portion *portion, size_t bytes) {
    const memory_pool *pool = portion->pool;
    return size_add(pool->taken - portion->taken, bytes) <= pool->total ||
           (portion->used > 0 && pool->waiting >= pool->files);
}

static void wait_and_take(memory_portion *portion, size_t bytes) {
    memory_pool *pool = portion->pool;
    pool->waiting++;
    resize(portion, portion->used);
    while (!may_take(portion, bytes)) {
        (void)pthread_cond_wait(&pool->changed, &pool->lock);
    }
    pool->waiting--;
    resize(portion, bytes);
}

memory_portion memory_pool_join(memory_pool *pool, size_t guess) {
    memory_portion portion = {.pool = pool};
    (void)pthread_mutex_lock(&pool->lock);
    while (pool->waiting > 0) { /* or small files would keep a large one waiting */
        (void)pthread_cond_wait(&pool->changed, &pool->lock);
    }
    pool->files++;
    wait_and_take(&portion, size_min(guess, pool->total));
    (void)pthread_mutex_unlock(&pool->lock);
    return portion;
}

void memory_pool_grow(memory_portion *portion, size_t bytes) {
    memory_pool *pool = portion->pool;
    const size_t wanted = size_min(bytes, pool->total);
    (void)pthread_mutex_lock(&pool->lock);
    if (wanted > portion->taken) {
        wait_and_take(portion, wanted);
    }
    portion->used = size_max(portion->used, wanted);
    (void)pthread_mutex_unlock(&pool->lock);
}

void memory_pool_leave(const memory_portion *portion) {
    memory_pool *pool = portion->pool;
    (void)pthread_mutex_lock(&pool->lock);
    pool->files--;
    pool->taken -= portion->taken;
    (void)pthread_cond_broadcast(&pool->changed);
    (void)pthread_mutex_unlock(&pool->lock);
}

void memory_pool_destroy(memory_pool *pool) {
    (void)pthread_cond_destroy(&pool->changed);
    (void)pthread_mutex_destroy(&pool->lock);
}
