/* Readers that show the tensor of a fresh chain in another way. Each becomes the chain's end. */
#ifndef IO_VIEWS_VIEW_H
#define IO_VIEWS_VIEW_H

#include "io/reader.h"

/* The same elements under another shape or order. */
bool view_reshaped(reader **chain, const layout *tensor);

/* Neighbouring reals as complex numbers: `tensor` has half as many elements. */
bool view_paired(reader **chain, const layout *tensor);

/* At most `length` places of the last axis, from `start` on. */
bool view_range(reader **chain, size_t start, size_t length);

/* The signals `picks` of the first axis. */
bool view_picked(reader **chain, const size_t *picks, size_t count);

/* The mean over the first axis, which goes. It is exact or in double precision, whatever type the
 * source reports, so that --precision double gets all of it. */
bool view_mean(reader **chain);

/* The same tensor in `order`. */
bool view_reordered(reader **chain, storage_order order);

/* See source_broadcast and source_run_backward. */
bool view_broadcast(reader **chain, const layout *tensor);
bool view_backward(reader **chain, dtype type);

/* Takes an axis of length 1 out of a shape. */
void drop_axis(layout *tensor, size_t axis);

#endif
