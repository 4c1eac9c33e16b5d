#ifndef SIGNAL_RATE_INTERPOLATE_KERNELS_H
#define SIGNAL_RATE_INTERPOLATE_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    POSITION_BITS = 44, /* of a position's fraction of a sample… */
    PHASE_BITS = 6,     /* …of which these first choose the polynomials that give the weights */
};

typedef struct {
    size_t taps;
    size_t width; /* the taps, and then zeros to fill the last vector */
    size_t terms; /* of each polynomial */

    /* Result i weighs the `width` samples from position + i·stride on. The table has (phases,
     * terms, width) reals, the highest power first. */
    void (*run)(void *to, const void *samples, bool is_complex, const void *table,
                uint64_t position, uint64_t stride, size_t count);
} interpolate_kernels;

#endif
