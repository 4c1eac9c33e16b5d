/* The kernels for columns of one radix: one constant table for each build. */
#ifndef FFT_SHORT_COLUMNS_H
#define FFT_SHORT_COLUMNS_H

#include "fft/kernels.h"

/* Whole transforms down `count` dense matrices, whose rows are whole vectors of complex numbers. */
typedef void columns_kernel(const void *in, void *out, size_t columns, size_t count, bool inverse,
                            double scale);

typedef struct {
    columns_kernel *by_radix[MAX_FIXED_RADIX + 1]; /* NULL where there is none */
} short_columns_table;

#endif
