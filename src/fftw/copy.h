/* Copies between two layouts of any strides. */
#ifndef FFTW_COPY_H
#define FFTW_COPY_H

#include <stddef.h>

#include "base/private.h"

typedef struct {
    size_t count;
    ptrdiff_t from, to; /* in bytes */
} copy_loop;

typedef struct copy_plan copy_plan;

/* No count is 0. The caller frees the result, which is NULL if there is no memory. */
copy_plan *copy_plan_create(const copy_loop *loops, size_t depth, size_t element_bytes)
    PRIVATE(copy_plan_create);

/* No element may be both read and written. */
void copy_plan_run(const copy_plan *plan, const char *from, char *to) PRIVATE(copy_plan_run);

#endif
