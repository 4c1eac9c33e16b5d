/* The view that builds one axis out of pieces. Slicing, flipping, picking, padding, rolling and
 * joining are all uses of it. */
#ifndef DATA_VIEWS_SPLICE_H
#define DATA_VIEWS_SPLICE_H

#include "data/stream.h"

/* `count` places along the axis, `step` apart from `first` on. Where the length of that axis is
 * unknown, the piece may end sooner, and a count of LENGTH_UNKNOWN means all. Such a piece is the
 * only one, or else the whole of its stream. */
typedef struct {
    stream *from; /* NULL for zeros */
    size_t first, count;
    ptrdiff_t step;
} axis_piece;

/* The pieces come from `self`, or from streams that have its order and its other lengths, and that
 * it then keeps. Those of one stream stand together. The result has `type`, and its labels are left
 * to the caller. */
bool stream_splice(stream *self, size_t axis, const axis_piece *pieces, size_t count, dtype type);

/* Streams whose other lengths turn out to differ as they are read are an error. After this call on
 * what was just spliced, it ends with the shortest of them, and gives the warning below. */
void splice_end_with_shortest(stream *self);
void splice_warn_of_cut(const stream *longer, const stream *shorter, size_t length);

/* Lets a reader of a pipe move to and fro within each row of so many elements. */
bool stream_hold_rows(stream *self, size_t row_elements);

#endif
