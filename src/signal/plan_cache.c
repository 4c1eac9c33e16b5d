#include "signal/plan_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "fft/estimate.h"
#include "tensor/layout.h"

/* What may stay behind, unused, when a new plan is made. */
enum { MOST_IDLE_PLANS = 16, MOST_IDLE_BYTES = 8 << 20 };

typedef struct entry {
    struct entry *older;
    fftk_spec spec; /* points at the two arrays */
    size_t shape[MAX_RANK], axes[MAX_RANK];
    size_t bytes, loans;
    pthread_mutex_t making; /* so that only those who want this plan wait for it */
    fftk_plan *_Atomic plan;
} entry;

struct plan_cache {
    pthread_mutex_t lock;
    entry *newest;
};

plan_cache *plan_cache_create(void) {
    plan_cache *cache = malloc(sizeof *cache);
    if (cache != NULL) {
        *cache = (plan_cache){.lock = PTHREAD_MUTEX_INITIALIZER};
    }
    return cache;
}

static void remove_entry(entry **link) {
    entry *gone = *link;
    *link = gone->older;
    fftk_plan_destroy(gone->plan);
    (void)pthread_mutex_destroy(&gone->making);
    free(gone);
}

void plan_cache_destroy(plan_cache *cache) {
    if (cache != NULL) {
        while (cache->newest != NULL) {
            remove_entry(&cache->newest);
        }
        (void)pthread_mutex_destroy(&cache->lock);
        free(cache);
    }
}

static bool same_spec(const fftk_spec *a, const fftk_spec *b) {
    return a->kind == b->kind && a->precision == b->precision && a->direction == b->direction &&
           a->norm == b->norm && a->threads == b->threads && a->rank == b->rank &&
           a->axis_count == b->axis_count &&
           memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0 &&
           memcmp(a->axes, b->axes, a->axis_count * sizeof *a->axes) == 0;
}

static void trim_idle(plan_cache *cache) {
    size_t plans = 0;
    size_t bytes = 0;
    for (entry **link = &cache->newest; *link != NULL;) {
        entry *kept = *link;
        if (kept->loans == 0) {
            if (plans == MOST_IDLE_PLANS || size_add(bytes, kept->bytes) > MOST_IDLE_BYTES) {
                remove_entry(link);
                continue;
            }
            plans++;
            bytes += kept->bytes;
        }
        link = &kept->older;
    }
}

static entry *find_or_add(plan_cache *cache, const fftk_spec *spec) {
    for (entry *found = cache->newest; found != NULL; found = found->older) {
        if (same_spec(&found->spec, spec)) {
            return found;
        }
    }
    trim_idle(cache);
    entry *added = malloc(sizeof *added);
    if (added != NULL) {
        *added = (entry){.older = cache->newest,
                         .spec = *spec,
                         .bytes = plan_memory_estimate(spec),
                         .making = PTHREAD_MUTEX_INITIALIZER};
        added->spec.shape = memcpy(added->shape, spec->shape, spec->rank * sizeof *spec->shape);
        added->spec.axes = memcpy(added->axes, spec->axes, spec->axis_count * sizeof *spec->axes);
        cache->newest = added;
    }
    return added;
}

static fftk_status make_once(entry *wanted) {
    fftk_status status = FFTK_OK;
    (void)pthread_mutex_lock(&wanted->making);
    if (wanted->plan == NULL) {
        fftk_plan *made = NULL;
        status = fftk_plan_create(&wanted->spec, &made);
        wanted->plan = made;
    }
    (void)pthread_mutex_unlock(&wanted->making);
    return status;
}

fftk_status plan_cache_borrow(plan_cache *cache, const fftk_spec *spec, const fftk_plan **plan) {
    if (cache == NULL) {
        fftk_plan *made = NULL;
        const fftk_status status = fftk_plan_create(spec, &made);
        *plan = made;
        return status;
    }
    if (spec->rank > MAX_RANK || spec->axis_count > MAX_RANK || spec->axes == NULL) {
        return FFTK_INVALID_ARGUMENT;
    }
    (void)pthread_mutex_lock(&cache->lock);
    entry *wanted = find_or_add(cache, spec);
    if (wanted != NULL) {
        wanted->loans++;
    }
    (void)pthread_mutex_unlock(&cache->lock);
    if (wanted == NULL) {
        return FFTK_NO_MEMORY;
    }
    const fftk_status status = make_once(wanted);
    *plan = wanted->plan;
    if (status != FFTK_OK) {
        (void)pthread_mutex_lock(&cache->lock);
        wanted->loans--;
        (void)pthread_mutex_unlock(&cache->lock);
    }
    return status;
}

void plan_cache_return(plan_cache *cache, const fftk_plan *plan) {
    if (cache == NULL || plan == NULL) {
        fftk_plan_destroy((fftk_plan *)plan);
        return;
    }
    (void)pthread_mutex_lock(&cache->lock);
    for (entry *lent = cache->newest; lent != NULL; lent = lent->older) {
        if (lent->plan == plan) {
            lent->loans--;
            break;
        }
    }
    (void)pthread_mutex_unlock(&cache->lock);
}
