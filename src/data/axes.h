/* The axes that a job works along. */
#ifndef DATA_AXES_H
#define DATA_AXES_H

#include "data/options.h"
#include "data/stream.h"

typedef struct {
    size_t count;
    size_t values[MAX_RANK];
} axis_set;

/* Refuses an axis that the tensor lacks, and one that is named twice. */
bool list_axes(const axis_list *chosen, const stream *input, axis_set *axes);

axis_set last_axes(size_t count, size_t rank);

/* "axis" or "axes". */
const char *axes_word(size_t count);

#endif
