/* The kernels of steps/real_decimated.c: one constant table for each build. */
#ifndef FFT_REAL_DECIMATED_H
#define FFT_REAL_DECIMATED_H

#include "fft/kernels.h"

/* Some adjacent bins of the pairs of phases, and the same bins of each phase by itself. The pairs
 * are rows of `length` complex numbers, and the phases rows of `pitch`. */
typedef struct {
    size_t pairs, length, pitch;
    size_t start;      /* the bin in column 0 of the phases */
    size_t first, end; /* the columns to do: at least a vector of them, and none with bin 0 */
    /* Column c of phase j has the twiddle coarse[j]·(1 + fine[j·pitch + c]). */
    const void *coarse, *fine;
} phase_block;

typedef struct {
    /* From the pairs to twice the phases, and from the phases to the pairs. */
    void (*separate)(const phase_block *block, const void *pairs, void *phases);
    void (*combine)(const phase_block *block, const void *phases, void *pairs);
    /* The conjugates of at least a vector of numbers, in reverse order. */
    void (*mirror)(const void *from, void *to, size_t count);
} real_decimated_table;

#endif
