/* Keeping a stream's elements, in memory or in a spool, so that they can be read in any order.
 * These are for a stream that nothing has read yet. */
#ifndef DATA_STORE_H
#define DATA_STORE_H

#include "data/files/spool.h"
#include "data/stream.h"

/* Gives the stream ACCESS_ANYWHERE, and so its length. If it lacks that, all of it is read or
 * computed now, and the streams within it are finished and closed. */
bool stream_settle(stream *self);

/* The same, but never in much memory: for a result that is kept only to be read in another order.
 */
bool stream_spool(stream *self);

/* As stream_settle, but only if it is not seekable: for a reader that sweeps through it. */
bool stream_make_seekable(stream *self);

/* The same, but only if its length is unknown. */
bool stream_learn_shape(stream *self);

/* Waits until a pipe has this many steps of its outermost axis, or has ended: its length is then
 * known. Nothing is consumed. */
bool stream_look_ahead(stream *self, size_t steps);

/* Reads all of it, in stored order, into memory that the caller frees. */
bool stream_load(stream *self, dtype type, void **elements);

/* These make the elements of a spool, or of memory from malloc, the stream's. It takes them over,
 * also after a failure. What it showed before is finished and closed. */
bool stream_show_spool(stream *self, spool *store, const layout *tensor);
bool stream_show_memory(stream *self, void *elements, const layout *tensor);

/* The elements of a stream that has them in memory, for its only reader to change; or NULL. */
void *stream_memory(const stream *self);

#endif
