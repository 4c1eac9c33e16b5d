/* What a job needs to divide a very large input by a power of two, and to multiply it back. */
#ifndef DATA_RUN_HEADROOM_H
#define DATA_RUN_HEADROOM_H

#include "data/stream.h"
#include "signal/scaling.h"

/* For the constant factors that a transform has besides its sums. */
enum { HEADROOM_SPARE_BITS = 6 };

/* The scaling_peak of a whole input, read as a working type. This makes the input seekable. */
bool headroom_peak(stream *input, dtype type, double *peak);

/* For settled signals whose peak was not finite: tells where the first such sample is. */
bool headroom_warn_of_non_finite(stream *signal, dtype type);

/* Multiplies results by 2^exponent, and fails if the type cannot hold them. */
bool headroom_restore(dtype type, void *results, size_t count, int exponent, report *problems);

/* Whether finite samples have given a result that is not finite. It looks at them only if this
 * thread has overflowed since overflow_forget. Both have working types. */
bool headroom_ran_out(dtype result_type, const void *results, size_t result_count, dtype type,
                      const void *samples, size_t count);

/* The failure of a result that the type cannot hold. */
bool headroom_refuse(dtype type, report *problems);

#endif
