/* Asking for memory while there is arithmetic to do. The hardware does so only for a few long
 * streams, and a transform has many short ones. */
#ifndef FFT_KERNELS_PREFETCH_H
#define FFT_KERNELS_PREFETCH_H

#include "base/memory.h"
#include "fft/prefetch_line.h"
#include "fft/vector.h"

KERNEL void prefetch_vectors(const void *first, const size_t vectors) {
    UNROLLED
    for (size_t offset = 0; offset < vectors * sizeof(vec); offset += CACHE_LINE) {
        prefetch_line((const char *)first + offset);
    }
}

#endif
