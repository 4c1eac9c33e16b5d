/* A tensor as signals: time is its last axis, and each index of the other axes is a signal. */
#ifndef JOBS_RUN_SIGNALS_H
#define JOBS_RUN_SIGNALS_H

#include "io/source.h"
#include "signal/framing.h"

/* For a fresh source: the signals' length, or `limit` if they are longer. A stream is read that far
 * ahead, or spooled if it brings one signal after another. A scalar or no samples is an error. */
bool signals_measure(source *input, size_t limit, size_t *length);

/* The same, but only to refuse signals that are too short for one frame. */
bool signals_require_frame(source *input, const framing *cut);

/* Of a tensor whose rank is not 0. */
size_t signals_count(const layout *tensor);
size_t signals_length(const layout *tensor);

/* The number that a signal has in the other storage order, given its number in `order`. */
size_t signals_renumber(const layout *tensor, storage_order order, size_t signal);

#endif
