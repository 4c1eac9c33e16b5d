/* The axes that a job works along. */
#ifndef DATA_AXES_H
#define DATA_AXES_H

#include "data/stream.h"

typedef struct {
    size_t count;
    const ptrdiff_t *values;
} axis_choice;

typedef struct {
    size_t count;
    size_t values[MAX_RANK];
} axis_set;

/* Refuses an axis that the tensor lacks, and one that is named twice. */
bool list_axes(axis_choice chosen, const stream *info, report *problems, axis_set *axes);

axis_set last_axes(size_t count, size_t rank);

/* "axis" or "axes". */
const char *axes_word(size_t count);

#endif
