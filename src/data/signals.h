/* A tensor as signals: time is its last axis, and each index of the other axes is a signal. */
#ifndef DATA_SIGNALS_H
#define DATA_SIGNALS_H

#include "data/stream.h"
#include "signal/framing.h"

/* For a fresh stream: the signals' length, or `limit` if they are longer. A pipe is read that far
 * ahead, or spooled if it brings one signal after another. A scalar or no samples is an error. */
bool signals_measure(stream *input, size_t limit, size_t *length);

/* The same, but only to refuse signals that are too short for one frame. */
bool signals_require_frame(stream *input, const framing *cut);

/* Refuses a time that has no unit, for `what`, which counts in seconds or hertz. */
bool signals_require_time_unit(const stream *input, const char *what);

/* The label of the last axis. */
axis_label *signals_axis(stream *input);

/* What the labels say of it; 0 where they say nothing. */
double signals_rate(const stream *input);
double signals_center(const stream *input);
double signals_start(const stream *input);

/* A name for each signal of a tensor of rank 1 or 2; or NULL. */
const char *const *signals_names(const stream *input);

/* The unit of one signal, which is empty if it has none; and the one that all have, or NULL. */
const char *signals_unit(const stream *input, size_t signal);
const char *signals_common_unit(const stream *input);

/* Of a tensor whose rank is not 0. */
size_t signals_count(const layout *tensor);
size_t signals_length(const layout *tensor);

/* The number that a signal has in the other storage order, given its number in `order`. */
size_t signals_renumber(const layout *tensor, storage_order order, size_t signal);

/* Shares one place of the `leading` axes, which are numbered in C order and then go; or NULL. */
stream *signals_share_one(stream *whole, size_t leading, size_t number);

#endif
