/* The kernels that multiply by a short real matrix: one constant table for each build. */
#ifndef FFT_REAL_MATRIX_H
#define FFT_REAL_MATRIX_H

#include <stddef.h>

/* The longest transform that is done as a product with its matrix. */
enum { MATRIX_PITCH = 16 };

typedef struct {
    const void *entries; /* what sample n adds to result k, at n·MATRIX_PITCH + k */
    size_t length, results;
    size_t skipped;              /* the reals of a row between its first sample and its second */
    ptrdiff_t in_step, out_step; /* in reals, from row to row */
} short_matrix;

typedef void matrix_kernel(const short_matrix *matrix, const void *in, void *out, size_t count);

typedef struct {
    /* For `count` rows, by their length; NULL where that does not suit the vectors. */
    matrix_kernel *rows[MATRIX_PITCH + 1];
    /* For a square matrix, and `count` adjacent columns that fill at least a vector. */
    matrix_kernel *columns;
} real_matrix_table;

#endif
