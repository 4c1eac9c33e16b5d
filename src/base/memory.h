/* Aligned memory, on huge pages when it is large: page faults can cost more than a transform. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

#include "base/private.h"

enum { CACHE_LINE = 64 };

/* Uninitialised, aligned to a cache line, and released with free(). NULL if there is none. */
void *memory_allocate(size_t bytes) PRIVATE(memory_allocate);

/* What such a block really takes, in whole lines or huge pages. */
size_t memory_footprint(size_t bytes) PRIVATE(memory_footprint);

#endif
