/* Copies between two layouts of any strides. */
#ifndef FFTW_COPY_H
#define FFTW_COPY_H

#include <stddef.h>

#include "base/private.h"

typedef struct {
    size_t count;
    ptrdiff_t from, to; /* in bytes */
} copy_loop;

/* Joining and parting move two elements at each place. They are neighbours on one side, and lie in
 * separate arrays on the other. */
typedef enum { COPY_PLAIN, COPY_JOINING, COPY_PARTING } copy_mode;

typedef struct copy_plan copy_plan;

/* No count is 0. The caller frees the result, which is NULL if there is no memory. */
copy_plan *copy_plan_create(const copy_loop *loops, size_t depth, size_t element_bytes,
                            copy_mode mode) PRIVATE(copy_plan_create);

/* No element may be both read and written. `apart` is the bytes between separate arrays. */
void copy_plan_run(const copy_plan *plan, const char *from, char *to, ptrdiff_t apart)
    PRIVATE(copy_plan_run);

#endif
