/* The processor notes each overflow on a thread, so ordinary results need no second look. The work
 * between the two calls must be in another file, or the compiler could move it past them. */
#ifndef TENSOR_OVERFLOW_H
#define TENSOR_OVERFLOW_H

#include <fenv.h>
#include <stdbool.h>

/* Clearing the flags is much slower than reading them. */
static inline void overflow_forget(void) {
    if (fetestexcept(FE_OVERFLOW | FE_UNDERFLOW) != 0) {
        (void)feclearexcept(FE_OVERFLOW | FE_UNDERFLOW);
    }
}

/* Since this thread last called overflow_forget. */
static inline bool overflow_happened(void) {
    return fetestexcept(FE_OVERFLOW) != 0;
}

/* The same, or a result lost digits at the bottom of the range. */
static inline bool overflow_or_underflow_happened(void) {
    return fetestexcept(FE_OVERFLOW | FE_UNDERFLOW) != 0;
}

/* Passes on to this thread an overflow of one that worked for it. */
static inline void overflow_note(void) {
    (void)feraiseexcept(FE_OVERFLOW);
}

#endif
