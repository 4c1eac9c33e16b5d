/* Copying a signal whose values are evenly spaced. */
#ifndef FFT_STEPS_SPACED_H
#define FFT_STEPS_SPACED_H

#include <stddef.h>
#include <string.h>

static inline void copy_values(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                               size_t count, const size_t bytes) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        memcpy(to + (ptrdiff_t)(i * bytes) * to_step, from + (ptrdiff_t)(i * bytes) * from_step,
               bytes);
    }
}

/* With a constant size, each value is one move. */
static inline void copy_signal(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                               size_t signal_bytes, size_t bytes) {
    if (to_step == 1 && from_step == 1) {
        memcpy(to, from, signal_bytes);
    } else if (bytes == 4) {
        copy_values(to, to_step, from, from_step, signal_bytes / 4, 4);
    } else if (bytes == 8) {
        copy_values(to, to_step, from, from_step, signal_bytes / 8, 8);
    } else {
        copy_values(to, to_step, from, from_step, signal_bytes / 16, 16);
    }
}

#endif
