/* Showing a stream that nothing has read yet in another way. Each of these wraps it, and changes
 * its labels to suit. */
#ifndef DATA_VIEWS_VIEW_H
#define DATA_VIEWS_VIEW_H

#include "data/stream.h"

/* The same elements, as they are stored, under the shape and order of `tensor`. The axes at either
 * end that keep their lengths keep their labels. */
bool stream_reshape(stream *self, const layout *tensor);

/* The same values in another type, as `convert` makes them. */
bool stream_convert(stream *self, dtype type);

/* Takes away an axis of length 1. */
bool stream_drop_axis(stream *self, size_t axis);

/* Neighbouring reals as complex numbers, where `tensor` has half as many elements; and back. */
bool stream_pair(stream *self, const layout *tensor);
bool stream_unpair(stream *self, const layout *tensor);

/* `count` places of an axis, `step` apart from `first` on, all of which it has. If its length is
 * unknown, the step is positive, the result may end sooner, and LENGTH_UNKNOWN takes all. */
bool stream_slice(stream *self, size_t axis, size_t first, ptrdiff_t step, size_t count);

/* Adds zeros at the ends of an axis. */
bool stream_pad(stream *self, size_t axis, size_t before, size_t after);

/* Brings the last `shift` places of an axis, whose length is known and greater, to its front. Names
 * move with them, and coordinates stay. */
bool stream_roll(stream *self, size_t axis, size_t shift);

/* At most `length` places of the last axis, from `start` on. */
bool stream_cut(stream *self, size_t start, size_t length);

/* The signals `picks` of the first axis. */
bool stream_pick(stream *self, const size_t *picks, size_t count);

/* The mean over the first axis, which goes. It is rounded once, to that precision. */
bool stream_mix(stream *self, fftk_precision precision);

/* The same tensor in `order`. Free where the order does not matter; otherwise it may have to hold
 * or spool the tensor. */
bool stream_reorder(stream *self, storage_order order);

/* Axis i of the result is axes[i]. It is free if the elements then lie in either order. */
bool stream_transpose(stream *self, const size_t *axes);
bool stream_move_axis(stream *self, size_t from, size_t to);

/* The same two for a stream that is about to be drained. One that needs a copy is left to be
 * poured, straight to its places in the output; a transposed one then comes in `order`. */
bool stream_reorder_later(stream *self, storage_order order);
bool stream_transpose_later(stream *self, const size_t *axes, storage_order order);

/* Repeats the stream to fill `tensor`, which has its order and a working type. A pipe must keep its
 * outermost axis, and be read in whole steps of it. */
bool stream_broadcast(stream *self, const layout *tensor);

/* Reverses the last axis and conjugates, in a working type. */
bool stream_run_backward(stream *self, dtype type);

#endif
