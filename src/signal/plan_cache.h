/* The one way that the tool gets its plans. A cache keeps them from block to block, and from file
 * to file, and threads may share it. */
#ifndef SIGNAL_PLAN_CACHE_H
#define SIGNAL_PLAN_CACHE_H

#include "fft/fftk.h"

typedef struct plan_cache plan_cache;

/* NULL if there is no memory. */
plan_cache *plan_cache_create(void);

/* Takes NULL. No plan may be on loan. */
void plan_cache_destroy(plan_cache *cache);

/* Lends the plan for a spec that lists its axes, and makes it if need be. With a cache of
 * NULL, each loan makes a plan, and its return destroys it. */
fftk_status plan_cache_borrow(plan_cache *cache, const fftk_spec *spec, const fftk_plan **plan);
void plan_cache_return(plan_cache *cache, const fftk_plan *plan);

#endif
