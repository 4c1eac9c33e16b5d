#include "base/team.h"

#include <stdatomic.h>

#include "base/checked.h"

typedef struct {
    team_task *run;
    void *context;
    size_t count;
    atomic_size_t next;
} task_queue;

/* The workers numbered from `first` up to `end`. */
typedef struct {
    task_queue *queue;
    unsigned first, end;
} crew;

bool team_start_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    const bool started = pthread_attr_setstacksize(&attributes, TEAM_STACK_BYTES) == 0 &&
                         pthread_create(thread, &attributes, run, argument) == 0;
    (void)pthread_attr_destroy(&attributes); /* fails only for attributes that are not valid */
    return started;
}

/* Hands half of the crew to a new thread, so that threads start in logarithmic time and their
 * handles need no allocation. */
static void *work(void *argument) {
    const crew *all = argument;
    task_queue *queue = all->queue;
    if (all->end - all->first > 1) {
        const unsigned middle = all->first + (all->end - all->first) / 2;
        crew kept = {queue, all->first, middle};
        crew given = {queue, middle, all->end};
        pthread_t thread;
        const bool started = team_start_thread(&thread, work, &given);
        work(&kept);
        if (started) {
            (void)pthread_join(thread, NULL); /* fails only for a thread that is not joinable */
        }
        return NULL;
    }
    for (size_t task = 0; (task = atomic_fetch_add(&queue->next, 1)) < queue->count;) {
        queue->run(queue->context, task, all->first);
    }
    return NULL;
}

void team_run(unsigned threads, size_t count, team_task *run, void *context) {
    if (threads <= 1 || count <= 1) {
        for (size_t task = 0; task < count; task++) {
            run(context, task, 0);
        }
        return;
    }
    task_queue queue = {.run = run, .context = context, .count = count};
    crew all = {&queue, 0, (unsigned)size_min(threads, count)};
    work(&all);
}
