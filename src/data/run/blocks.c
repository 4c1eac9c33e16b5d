#include "data/run/blocks.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"

enum {
    SPARE_SLOTS = 2,  /* hold blocks that were read to their end, for a reader that overlaps */
    EXTRA_SLOTS = 32, /* at most, for a reader that is at several places at once */
    SHARE_OF_BUDGET = 8,
    REMEMBERED = 64,      /* blocks that gave way */
    RUN_BYTES = 16 << 20, /* of the blocks that are read ahead, beyond one for each worker */
};

typedef enum { SLOT_EMPTY, SLOT_COMPUTING, SLOT_FULL } slot_state;

/* The lower, the sooner a slot gives way. New memory is taken before a block that still has
 * elements to give is dropped. */
typedef enum { WORTH_NOTHING, WORTH_READ, WORTH_MEMORY, WORTH_UNREAD } slot_worth;

typedef struct {
    job_block work;
    slot_state state;
    size_t block;
    size_t served; /* the elements that were read from it; very many if it is here again */
    size_t used_at;
    unsigned readers;
} slot;

typedef struct {
    const block_job *job;
    first_result_of *first_result;

    /* In order, the slots hold a run of blocks. */
    size_t run_blocks;
    size_t next_unit; /* the first after those */
    bool has_ended;

    pthread_mutex_t lock; /* guards the slots and what follows, but not a block being computed */
    pthread_cond_t changed;
    size_t clock;
    size_t dropped[REMEMBERED], drops; /* a ring of the latest blocks that gave way */
    bool *is_working;                  /* for each of the job's workers */
    size_t usual_slots, slot_count;
    slot slots[];
} block_cache;

static bool equip(const stream *self, job_block *work) {
    const block_job *job = ((const block_cache *)self->state)->job;
    work->result_count = 0;
    return work->in != NULL || runner_equip(job, work, self->limits->report);
}

static bool compute_block(const stream *self, job_block *work) {
    const block_job *job = ((const block_cache *)self->state)->job;
    const pump_result read = equip(self, work) ? job->read(job->context, work) : PUMP_FAILED;
    return read == PUMP_END ||
           (read == PUMP_BLOCK && (job->compute == NULL || job->compute(job->context, work)) &&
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

static size_t units_arrived(const block_cache *cache) {
    const block_job *job = cache->job;
    return job->ready != NULL && job->ordered_read ? job->ready(job->context, cache->next_unit)
                                                   : SIZE_MAX;
}

/* Only the first block of a run may wait for a live pipe. */
static pump_result read_in_run(void *context, size_t number, unsigned worker) {
    const stream *self = context;
    block_cache *cache = self->state;
    const block_job *job = cache->job;
    const size_t arrived = units_arrived(cache);
    if (number > 0 && arrived < job->block_units) {
        return PUMP_END;
    }
    job_block *work = &cache->slots[number].work;
    work->worker = worker;
    work->first = cache->next_unit;
    work->count =
        size_min(size_min(job->block_units, job->units - work->first), size_max(arrived, 1));
    cache->next_unit += work->count;
    const pump_result read = work->count == 0    ? PUMP_END
                             : equip(self, work) ? job->read(job->context, work)
                                                 : PUMP_FAILED;
    cache->has_ended = read == PUMP_END;
    cache->run_blocks += read == PUMP_BLOCK;
    return read;
}

static bool compute_in_run(void *context, size_t number, unsigned worker) {
    (void)worker;
    block_cache *cache = ((const stream *)context)->state;
    const block_job *job = cache->job;
    return job->compute == NULL || job->compute(job->context, &cache->slots[number].work);
}

static bool write_in_run(void *context, size_t number, unsigned worker) {
    (void)worker;
    block_cache *cache = ((const stream *)context)->state;
    return cache->job->write(cache->job->context, &cache->slots[number].work);
}

/* The reader's other threads wait their turn meanwhile, so the job's own team takes their place. */
static bool make_run(stream *self) {
    block_cache *cache = self->state;
    const block_job *job = cache->job;
    const pump_job run = {
        .read = read_in_run,
        .compute = compute_in_run,
        .write = job->write == NULL ? NULL : write_in_run,
        .ordered_read = true,
        .ordered_write = job->ordered_write,
        .blocks = units_arrived(cache) > job->block_units ? cache->slot_count : 1,
        .context = self,
    };
    report no_progress = {0};
    cache->run_blocks = 0;
    return pump_run(&run, &(resources){.threads = job->team.workers, .report = &no_progress});
}

static bool fetch_in_order(stream *self, const wanted_range *wanted, size_t *got) {
    const block_cache *cache = self->state;
    for (*got = 0;;) {
        for (size_t i = 0; i < cache->run_blocks; i++) {
            *got += copy_from(&cache->slots[i].work, wanted);
        }
        if (*got == wanted->end - wanted->first || cache->has_ended) {
            return true;
        }
        if (!make_run(self)) {
            return false;
        }
    }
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

static size_t times_dropped(const block_cache *cache, size_t block) {
    size_t times = 0;
    for (size_t i = 0; i < size_min(cache->drops, REMEMBERED); i++) {
        times += cache->dropped[i] == block;
    }
    return times;
}

static slot_worth worth_of(const block_cache *cache, const slot *each) {
    if (each->state == SLOT_EMPTY) {
        return (size_t)(each - cache->slots) < cache->usual_slots ? WORTH_NOTHING : WORTH_MEMORY;
    }
    return each->served >= each->work.result_count ? WORTH_READ : WORTH_UNREAD;
}

/* NULL while every slot or every worker is in use. A block that is not `needed` yet displaces none
 * that still has elements to give. */
static slot *claim_slot(block_cache *cache, size_t block, bool is_needed) {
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
    if (best == NULL || worker == cache->job->team.workers ||
        (!is_needed && worth_of(cache, best) == WORTH_UNREAD)) {
        return NULL;
    }
    cache->is_working[worker] = true;
    /* A late reader wants only part of a block again, and nobody will come for the rest. If they
     * do, the block stays the next time. */
    best->served = times_dropped(cache, block) == 1 ? SIZE_MAX : 0;
    if (best->state == SLOT_FULL) {
        cache->dropped[cache->drops++ % REMEMBERED] = best->block;
    }
    best->state = SLOT_COMPUTING;
    best->block = block;
    best->work.worker = worker;
    best->work.first = block * cache->job->block_units;
    best->work.count = size_min(cache->job->block_units, cache->job->units - best->work.first);
    return best;
}

/* Called with the lock, which it gives up meanwhile. */
static bool fill_slot(const stream *self, slot *claimed) {
    block_cache *cache = self->state;
    (void)pthread_mutex_unlock(&cache->lock);
    const bool well = compute_block(self, &claimed->work);
    (void)pthread_mutex_lock(&cache->lock);
    claimed->state = well ? SLOT_FULL : SLOT_EMPTY;
    cache->is_working[claimed->work.worker] = false;
    (void)pthread_cond_broadcast(&cache->changed);
    return well;
}

/* For a thread whose block another is computing: one that will soon be wanted, or NULL. */
static slot *claim_ahead(block_cache *cache, size_t block) {
    const block_job *job = cache->job;
    const size_t end =
        size_min(block + job->team.workers, size_ceil_div(job->units, job->block_units));
    for (size_t later = block + 1; later < end; later++) {
        if (find_block(cache, later) == NULL && times_dropped(cache, later) == 0) {
            return claim_slot(cache, later, false);
        }
    }
    return NULL;
}

/* Copies what is wanted of one block. */
static bool serve(const stream *self, size_t block, const wanted_range *wanted) {
    block_cache *cache = self->state;
    bool well = true;
    slot *found = NULL;
    (void)pthread_mutex_lock(&cache->lock);
    while (well && ((found = find_block(cache, block)) == NULL || found->state != SLOT_FULL)) {
        slot *claimed = found == NULL ? claim_slot(cache, block, true) : claim_ahead(cache, block);
        if (claimed != NULL) {
            well = fill_slot(self, claimed);
        } else {
            (void)pthread_cond_wait(&cache->changed, &cache->lock);
        }
    }
    if (well) {
        found->readers++;
        (void)pthread_mutex_unlock(&cache->lock);
        const size_t copied = copy_from(&found->work, wanted);
        (void)pthread_mutex_lock(&cache->lock);
        found->readers--;
        found->served = size_add(found->served, copied);
        found->used_at = ++cache->clock;
        (void)pthread_cond_broadcast(&cache->changed);
    }
    (void)pthread_mutex_unlock(&cache->lock);
    return well;
}

static bool fetch_nearby(const stream *self, const wanted_range *wanted) {
    const size_t last = block_of(self->state, wanted->end - 1);
    bool well = true;
    for (size_t block = block_of(self->state, wanted->first); well && block <= last; block++) {
        well = serve(self, block, wanted);
    }
    return well;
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
        cache->has_ended ? SIZE_MAX : size_add(cache->next_unit, units_arrived(cache));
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

static size_t count_slots(const block_job *job, bool in_order, const resources *limits) {
    const size_t workers = job->team.workers;
    const size_t slot_bytes = size_max(runner_least_bytes(job) - job->held_bytes, 1);
    const size_t affordable = limits->memory / SHARE_OF_BUDGET / slot_bytes;
    const size_t wanted =
        in_order ? size_min(2 * workers, RUN_BYTES / slot_bytes) : workers + EXTRA_SLOTS;
    return job->is_serial || (in_order && workers == 1)
               ? 1
               : size_max(workers, size_min(affordable, wanted));
}

bool blocks_show(stream *self, const block_job *job, first_result_of *first_result) {
    static const stream_methods methods = {.fetch = fetch_results,
                                           .ready = results_ready,
                                           .pour = pour_results,
                                           .release = release_cache};
    const bool in_order = job->ordered_read || job->ordered_write;
    const size_t workers = job->team.workers;
    const size_t slots = count_slots(job, in_order, self->limits);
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
