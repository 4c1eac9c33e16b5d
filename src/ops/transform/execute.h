/* Makes a stream the result of an operation on it, whatever its size. */
#ifndef OPS_TRANSFORM_EXECUTE_H
#define OPS_TRANSFORM_EXECUTE_H

#include "data/stream.h"
#include "ops/transform/operation.h"

/* The operation's axes are the stream's as the user numbers them. One whose length is unknown must
 * be idle. The others lose their labels. The result comes in `order` where that spares a copy
 * later, and otherwise in the stream's own.
 *
 * Nothing is computed yet. A batch of items that fit the budget can be read block by block, and any
 * other result is poured. */
bool transform_stream(stream *self, const operation *asked, storage_order order);

/* The same, but the result is computed and settled now, and the input closed. */
bool transform_and_settle(stream *self, const operation *asked, storage_order order);

#endif
