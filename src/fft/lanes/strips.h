/* The core's two ends on a strip of columns. Where the first or last pass has a fixed radix, it
 * reads or writes the strip itself. */
#ifndef FFT_LANES_STRIPS_H
#define FFT_LANES_STRIPS_H

#include "fft/lanes/passes.h"

/* Returns the first pass that is left to run. */
size_t strip_gather(const passes *core, const void *in, void *data, const strip *shape)
    PRIVATE(strip_gather);

typedef struct {
    scatter_kernel *kernel;
    const void *twiddles;
    size_t span;
    size_t level; /* the passes before this one must have run */
} strip_exit;

/* For data whose passes before `first` were done by strip_gather. */
strip_exit strip_find_exit(const passes *core, size_t first) PRIVATE(strip_find_exit);

/* The elements from one array of a strip to the next. */
size_t strip_pitch(const passes *core) PRIVATE(strip_pitch);

/* How many columns to take at once. */
size_t strip_width(const kernel_table *kernels, size_t length) PRIVATE(strip_width);

#endif
