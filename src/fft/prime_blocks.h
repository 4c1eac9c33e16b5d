/* The kernel of steps/prime_blocks.c: one constant table for each build. */
#ifndef FFT_PRIME_BLOCKS_H
#define FFT_PRIME_BLOCKS_H

#include "fft/kernels.h"

/* A block has an even number of values, and twice as many bins once it is padded with zeros. */
enum { SHORTEST_BLOCK = 10, LONGEST_BLOCK = 14 };

typedef struct {
    size_t prime, blocks, values;
    size_t pitch;           /* the blocks, rounded up to whole vectors of complex numbers */
    const uint32_t *powers; /* of a generator */
    /* For the cosines and then the sines, and for each bin below the middle one, 2·pitch complex
     * numbers: one for each sum of two blocks' numbers. Bin 0 and the middle one are real, and
     * share theirs. */
    const void *spectra;
    double scale;
} prime_tables;

typedef struct {
    /* `work` holds 6·values·pitch complex numbers. NULL without vectors. */
    void (*transform)(const prime_tables *tables, const void *in, void *out, void *work);
} prime_blocks_table;

#endif
