/* The kernels of short transforms whose real and imaginary parts lie apart. */
#ifndef FFTW_SHORT_KERNELS_H
#define FFTW_SHORT_KERNELS_H

#include <stdbool.h>
#include <stddef.h>

enum { LONGEST_SHORT = 32, ROOT_BYTES = 16 };

static inline size_t tile_width(size_t length) {
    return length % 4 == 0 ? 4 : 5;
}

typedef enum {
    SHORT_TO_BINS,
    SHORT_FROM_BINS,
    SHORT_HARTLEY,
    SHORT_COMPLEX,
    SHORT_KINDS
} short_kind;

typedef struct {
    size_t length;
    bool is_split;               /* otherwise bins are in the half-complex order */
    ptrdiff_t in_step, out_step; /* in reals, from value to value */
    ptrdiff_t in_next, out_next; /* and from one round of a kernel to the next */
    /* Each root exp(−2πik / length) has ROOT_BYTES, and its two parts come first. A tile has the
     * twiddles of its rows instead: LONGEST_SHORT real parts, and then the imaginary ones. */
    const void *roots;
} short_layout;

/* Does at least one round. Each reads all its values before it writes any. */
typedef void short_kernel(const short_layout *layout, const void *in, void *out,
                          const void *in_imaginary, void *out_imaginary, size_t rounds);

typedef struct {
    size_t signals; /* of a round; they are adjacent */
    short_kernel *by_length[LONGEST_SHORT + 1][SHORT_KINDS];
} short_table;

#endif
