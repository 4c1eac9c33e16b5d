#include "ops/trials.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "base/team.h"
#include "data/store.h"
#include "ops/inputs.h"

/* A worker that is ahead leaves its result in its slot, and goes on in another. */
enum { MOST_WORKERS = 16, SLOTS_EACH = 2, LEAST_SLOT_BYTES = 32 << 20 };

typedef struct schedule schedule;

typedef struct {
    schedule *all;
    trial own;
    report problems;
    arena lasting;
    stream *table;
    char *warnings; /* lines, each ended by a 0 */
    size_t warning_bytes;
    bool is_done;
} slot;

struct schedule {
    const invocation *call;
    const trials_job *job;
    unsigned workers;
    slot *slots;
    size_t slot_count;
    pthread_mutex_t lock;
    pthread_cond_t freed;
    size_t next; /* to be handed in */
    bool is_handing_in;
};

static void keep_warning(void *context, const char *line) {
    slot *place = context;
    const size_t bytes = strlen(line) + 1;
    pthread_mutex_lock(&place->all->lock);
    char *grown = realloc(place->warnings, size_add(place->warning_bytes, bytes));
    if (grown != NULL) {
        memcpy(grown + place->warning_bytes, line, bytes);
        place->warnings = grown;
        place->warning_bytes += bytes;
    } else {
        (void)report_no_memory(place->all->call->limits.report);
    }
    pthread_mutex_unlock(&place->all->lock);
}

static void measure(schedule *all, size_t index, slot *place) {
    const report *outer = all->call->limits.report;
    place->all = all;
    place->own = (trial){*all->call, index, all->job->context};
    place->problems =
        (report){.warn = keep_warning, .context = place, .temporaries = outer->temporaries};
    invocation *part = &place->own.call;
    part->opened = NULL;
    part->limits.report = &place->problems;
    part->limits.arena = &place->lasting;
    part->limits.threads /= all->workers;
    part->limits.memory /= all->slot_count;
    stream *table = atomic_load(&outer->failed) ? NULL : all->job->open(&place->own);
    place->table = table != NULL && stream_settle(table) && call_finish_inputs(part) ? table : NULL;
}

static void hand_in(const schedule *all, slot *place) {
    if (!atomic_load(&all->call->limits.report->failed)) {
        for (size_t at = 0; at < place->warning_bytes; at += strlen(place->warnings + at) + 1) {
            all->job->warn(&place->own, place->warnings + at);
        }
        all->job->hand_in(&place->own, place->table);
    }
    arena_release(&place->lasting);
    free(place->warnings);
    place->lasting = (arena){NULL};
    place->warnings = NULL;
    place->warning_bytes = 0;
}

static void run_trial(void *context, size_t index, unsigned worker) {
    (void)worker;
    schedule *all = context;
    pthread_mutex_lock(&all->lock);
    while (index >= all->next + all->slot_count) {
        pthread_cond_wait(&all->freed, &all->lock);
    }
    pthread_mutex_unlock(&all->lock);
    slot *place = &all->slots[index % all->slot_count];
    measure(all, index, place);

    pthread_mutex_lock(&all->lock);
    place->is_done = true;
    while (!all->is_handing_in && (place = &all->slots[all->next % all->slot_count])->is_done) {
        all->is_handing_in = true;
        pthread_mutex_unlock(&all->lock);
        hand_in(all, place);
        pthread_mutex_lock(&all->lock);
        all->is_handing_in = place->is_done = false;
        all->next++;
        pthread_cond_broadcast(&all->freed);
    }
    pthread_mutex_unlock(&all->lock);
}

bool trials_run(const invocation *call, const trials_job *job) {
    const resources *limits = &call->limits;
    const size_t most = size_min(MOST_WORKERS, limits->memory / LEAST_SLOT_BYTES / SLOTS_EACH);
    const size_t workers = size_max(size_min(size_min(limits->threads, job->count), most), 1);
    schedule all = {.call = call,
                    .job = job,
                    .workers = (unsigned)workers,
                    .slot_count = workers > 1 ? size_min(workers * SLOTS_EACH, job->count) : 1,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .freed = PTHREAD_COND_INITIALIZER};
    all.slots = calloc(all.slot_count, sizeof *all.slots);
    if (all.slots == NULL) {
        return report_no_memory(limits->report);
    }
    team_run(all.workers, job->count, run_trial, &all);
    pthread_cond_destroy(&all.freed);
    pthread_mutex_destroy(&all.lock);
    free(all.slots);
    return !atomic_load(&limits->report->failed);
}
