/* --every: a measurement of each stretch of its input, as one table. */
#ifndef OPS_EVERY_H
#define OPS_EVERY_H

#include "ops/op.h"

/* For the `shared` list of an op that gives a table. */
extern const option_set every_option_set;
#define EVERY_OPTION                                                                               \
    { &every_option_set, NULL }

bool every_is_asked(const invocation *call);

/* Runs the op's `open`: once, or on each stretch. A table that `flows` gives its rows as they come,
 * and has its times as a plain column. */
stream *every_open(invocation *call, bool flows);

#endif
