/* The memory budget, as shared by the files that --out-dir runs at once. Each file is planned with
 * the whole budget, and waits here until the others leave room for what it needs. */
#ifndef CLI_MEMORY_POOL_H
#define CLI_MEMORY_POOL_H

#include <pthread.h>
#include <stddef.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t total, taken;     /* bytes */
    unsigned files, waiting; /* those that have joined, and of them those that wait for room */
} memory_pool;

#define MEMORY_POOL(bytes)                                                                         \
    { .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER, .total = (bytes) }

typedef struct {
    memory_pool *pool;
    size_t taken;
    size_t used; /* the part of it that the file has asked for; the rest is a guess */
} memory_portion;

/* Waits until `guess` bytes are free. */
memory_portion memory_pool_join(memory_pool *pool, size_t guess);

/* Waits until the portion holds `bytes`, or the whole pool if that is less. */
void memory_pool_grow(memory_portion *portion, size_t bytes);

void memory_pool_leave(const memory_portion *portion);

void memory_pool_destroy(memory_pool *pool);

#endif
