#include "data/run/blocks.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"

enum {
    SPARE_SLOTS = 2,  /* hold blocks that were read to their end, for a reader that overlaps */
    EXTRA_SLOTS = 32, /* at most, for a reader that is at several places at once */
    SHARE_OF_BUDGET = 8,
};

typedef enum { SLOT_EMPTY, SLOT_COMPUTING, SLOT_FULL } slot_state;

typedef struct {
    job_block work;
    slot_state state;
    size_t block;
    size_t served; /* the elements that were read from it */
    size_t used_at;
    unsigned readers;
} slot;

typedef struct {
    const block_job *job;
    first_result_of *first_result;
    size_t next_unit; /* in order: the first that is not yet computed */
    bool has_ended;

    pthread_mutex_t lock; /* guards the slots and what follows, but not a block being computed */
    pthread_cond_t changed;
    size_t clock;
    bool *is_working; /* for each of the job's workers */
    size_t usual_slots, slot_count;
    slot slots[];
} block_cache;

static pump_result compute_block(const stream *self, job_block *work) {
    const block_job *job = ((const block_cache *)self->state)->job;
    work->result_count = 0;
    if (work->in == NULL && !runner_equip(job, work, self->limits->report)) {
        return PUMP_FAILED;
    }
    const pump_result read = job->read(job->context, work);
    return read != PUMP_BLOCK
               ? read
               : block_if((job->compute == NULL || job->compute(job->context, work)) &&
                          (job->write == NULL || job->write(job->context, work)));
}

/* The part of a fetch that is still to be filled. */
typedef struct {
    char *elements; /* of the element `first` */
    size_t first, end, size;
} wanted_range;

/* Gives how many of the wanted elements the block holds. */
static size_t copy_from(const job_block *work, const wanted_range *wanted) {
    const size_t from = size_max(wanted->first, work->result_first);
    const size_t end = size_min(wanted->end, work->result_first + work->result_count);
    if (from >= end) {
        return 0;
    }
    memcpy(wanted->elements + (from - wanted->first) * wanted->size,
           (const char *)work->result + (from - work->result_first) * wanted->size,
           (end - from) * wanted->size);
    return end - from;
}

static bool fetch_in_order(stream *self, const wanted_range *wanted, size_t *got) {
    block_cache *cache = self->state;
    const block_job *job = cache->job;
    job_block *work = &cache->slots[0].work;
    *got = copy_from(work, wanted);
    while (*got < wanted->end - wanted->first && !cache->has_ended) {
        work->first = cache->next_unit;
        work->count = size_min(job->block_units, job->units - work->first);
        if (job->ready != NULL && job->ordered_read) {
            work->count = size_min(work->count, size_max(job->ready(job->context, work->first), 1));
        }
        cache->next_unit += work->count;
        const pump_result made = work->count == 0 ? PUMP_END : compute_block(self, work);
        if (made == PUMP_FAILED) {
            return false;
        }
        cache->has_ended = made == PUMP_END;
        *got += cache->has_ended ? 0 : copy_from(work, wanted);
    }
    return true;
}

static size_t block_of(const block_cache *cache, size_t element) {
    const block_job *job = cache->job;
    size_t low = 0;
    for (size_t high = size_ceil_div(job->units, job->block_units); high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(cache->first_result(job->context, middle * job->block_units) <= element ? &low : &high) =
            middle;
    }
    return low;
}

static slot *find_block(block_cache *cache, size_t block) {
    for (slot *each = cache->slots; each < cache->slots + cache->slot_count; each++) {
        if (each->state != SLOT_EMPTY && each->block == block) {
            return each;
        }
    }
    return NULL;
}

/* The lower, the sooner a slot gives way. New memory is taken before a block that still has
 * elements to give is dropped. */
static int worth_of(const block_cache *cache, const slot *each) {
    if (each->state == SLOT_EMPTY) {
        return (size_t)(each - cache->slots) < cache->usual_slots ? 0 : 2;
    }
    return each->served >= each->work.result_count ? 1 : 3;
}

/* NULL while every slot or every worker is in use. */
static slot *claim_slot(block_cache *cache, size_t block) {
    unsigned worker = 0;
    while (worker < cache->job->team.workers && cache->is_working[worker]) {
        worker++;
    }
    slot *best = NULL;
    for (slot *each = cache->slots; each < cache->slots + cache->slot_count; each++) {
        if (each->state != SLOT_COMPUTING && each->readers == 0 &&
            (best == NULL || worth_of(cache, each) < worth_of(cache, best) ||
             (worth_of(cache, each) == worth_of(cache, best) && each->used_at < best->used_at))) {
            best = each;
        }
    }
    if (best == NULL || worker == cache->job->team.workers) {
        return NULL;
    }
    cache->is_working[worker] = true;
    best->state = SLOT_COMPUTING;
    best->block = block;
    best->served = 0;
    best->work.worker = worker;
    best->work.first = block * cache->job->block_units;
    best->work.count = size_min(cache->job->block_units, cache->job->units - best->work.first);
    return best;
}

/* Called with the lock, which it gives up meanwhile. */
static bool fill_slot(const stream *self, slot *claimed) {
    block_cache *cache = self->state;
    (void)pthread_mutex_unlock(&cache->lock);
    const bool well = compute_block(self, &claimed->work) != PUMP_FAILED;
    (void)pthread_mutex_lock(&cache->lock);
    claimed->state = well ? SLOT_FULL : SLOT_EMPTY;
    cache->is_working[claimed->work.worker] = false;
    (void)pthread_cond_broadcast(&cache->changed);
    return well;
}

typedef enum { SERVED, BUSY, FAILED } service;

/* Copies what is wanted of one block. Unless it `waits`, it leaves a block that another thread is
 * computing. */
static service serve(const stream *self, size_t block, const wanted_range *wanted, bool waits) {
    block_cache *cache = self->state;
    service result = SERVED;
    slot *found = NULL;
    (void)pthread_mutex_lock(&cache->lock);
    while (result == SERVED &&
           ((found = find_block(cache, block)) == NULL || found->state != SLOT_FULL)) {
        slot *claimed = found == NULL ? claim_slot(cache, block) : NULL;
        if (claimed != NULL) {
            result = fill_slot(self, claimed) ? SERVED : FAILED;
        } else if (found != NULL && !waits) {
            result = BUSY;
        } else {
            (void)pthread_cond_wait(&cache->changed, &cache->lock);
        }
    }
    if (result == SERVED) {
        found->readers++;
        (void)pthread_mutex_unlock(&cache->lock);
        const size_t copied = copy_from(&found->work, wanted);
        (void)pthread_mutex_lock(&cache->lock);
        found->readers--;
        found->served += copied;
        found->used_at = ++cache->clock;
        (void)pthread_cond_broadcast(&cache->changed);
    }
    (void)pthread_mutex_unlock(&cache->lock);
    return result;
}

/* While another thread computes a block, this one does the next. */
static bool fetch_nearby(const stream *self, const wanted_range *wanted) {
    const size_t last = block_of(self->state, wanted->end - 1);
    for (size_t block = block_of(self->state, wanted->first); block <= last; block++) {
        const service first_try = serve(self, block, wanted, block == last);
        if (first_try == FAILED ||
            (first_try == BUSY && (serve(self, block + 1, wanted, true) == FAILED ||
                                   serve(self, block, wanted, true) == FAILED))) {
            return false;
        }
        block += first_try == BUSY;
    }
    return true;
}

static bool fetch_results(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const wanted_range wanted = {elements, first, first + count, dtype_size(self->layout.type)};
    *got = count;
    return stream_is_seekable(self) ? fetch_nearby(self, &wanted)
                                    : fetch_in_order(self, &wanted, got);
}

static size_t results_ready(const stream *self) {
    const block_cache *cache = self->state;
    const block_job *job = cache->job;
    const size_t units =
        job->ready == NULL || !job->ordered_read || cache->has_ended
            ? SIZE_MAX
            : size_add(cache->next_unit, job->ready(job->context, cache->next_unit));
    if (units >= size_min(job->units, PTRDIFF_MAX / 4)) {
        return SIZE_MAX;
    }
    const size_t end = cache->first_result(job->context, units);
    return end - size_min(end, self->position);
}

static bool pour_results(stream *self, struct sink *output) {
    return runner_pour(((const block_cache *)self->state)->job, output, self->limits);
}

static void release_cache(void *state) {
    block_cache *cache = state;
    for (size_t i = 0; i < cache->slot_count; i++) {
        free(cache->slots[i].work.in);
    }
    (void)pthread_cond_destroy(&cache->changed);
    (void)pthread_mutex_destroy(&cache->lock);
}

bool blocks_show(stream *self, const block_job *job, first_result_of *first_result) {
    static const stream_methods methods = {.fetch = fetch_results,
                                           .ready = results_ready,
                                           .pour = pour_results,
                                           .release = release_cache};
    const bool in_order = job->ordered_read || job->ordered_write;
    const size_t workers = job->team.workers;
    const size_t slot_bytes = runner_least_bytes(job) - job->held_bytes;
    const size_t affordable = self->limits->memory / SHARE_OF_BUDGET / size_max(slot_bytes, 1);
    const size_t slots = in_order || job->is_serial
                             ? 1
                             : size_max(workers, size_min(affordable, workers + EXTRA_SLOTS));
    self->access = in_order ? ACCESS_IN_ORDER : ACCESS_NEARBY;
    block_cache *cache =
        stream_wrap(self, &methods, sizeof *cache + slots * sizeof(slot) + workers * sizeof(bool));
    if (cache == NULL) {
        return false;
    }
    *cache = (block_cache){.job = job,
                           .first_result = first_result,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER,
                           .is_working = (bool *)(cache->slots + slots),
                           .usual_slots = size_min(slots, workers + SPARE_SLOTS),
                           .slot_count = slots};
    return true;
}
