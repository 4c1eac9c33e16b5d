/* Tasks that run side by side, and then hand in their results one at a time, in their order. */
#ifndef BASE_TURNS_H
#define BASE_TURNS_H

#include <pthread.h>
#include <stddef.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t passed;
    size_t next;
} turns;

#define TURNS_AT_START ((turns){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0})

/* These calls fail only for a lock that is not valid. */

static inline void turns_lock(turns *order) {
    (void)pthread_mutex_lock(&order->lock);
}

static inline void turns_unlock(turns *order) {
    (void)pthread_mutex_unlock(&order->lock);
}

/* Every task, from 0 on, must wait and then pass. */
static inline void turns_wait(turns *order, size_t task) {
    turns_lock(order);
    while (order->next != task) {
        (void)pthread_cond_wait(&order->passed, &order->lock);
    }
    turns_unlock(order);
}

static inline void turns_pass(turns *order) {
    turns_lock(order);
    order->next++;
    (void)pthread_cond_broadcast(&order->passed);
    turns_unlock(order);
}

static inline void turns_destroy(turns *order) {
    (void)pthread_cond_destroy(&order->passed);
    (void)pthread_mutex_destroy(&order->lock);
}

#endif
