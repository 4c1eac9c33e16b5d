/* Plans that are kept from block to block, and from file to file. Threads may share a cache. */
#ifndef JOBS_PLAN_CACHE_H
#define JOBS_PLAN_CACHE_H

#include "fft/fftk.h"

typedef struct plan_cache plan_cache;

/* NULL if there is no memory. */
plan_cache *plan_cache_create(void);

/* Takes NULL. No plan may be on loan. */
void plan_cache_destroy(plan_cache *cache);

/* Lends the plan for a spec that lists its axes, and makes it if need be. */
fftk_status plan_cache_borrow(plan_cache *cache, const fftk_spec *spec, const fftk_plan **plan);
void plan_cache_return(plan_cache *cache, const fftk_plan *plan);

#endif
