/* A measurement of several inputs, as one table with a first column `file`. */
#ifndef OPS_SEVERAL_H
#define OPS_SEVERAL_H

#include "ops/op.h"

bool several_are_given(const invocation *call);

/* Runs the op on each input, side by side. A bad one is reported at once, and has no row. If all
 * are bad, this gives NULL with nothing in the report. */
stream *several_open(invocation *call);

#endif
