/* The transform of a signal that is far larger than the caches, in place, for a caller that does
 * not mind the order of the bins.
 *
 * The samples fill R rows. The columns are transformed, and row k, once it is twiddled and
 * transformed, has the bins k, k + R, k + 2R and so on. That last step is done in cache, for a
 * caller that uses the bins there and then, so the spectrum is never stored or reordered. Of a real
 * signal, only the rows up to R/2 are needed. */
#ifndef SIGNAL_MATRIX_FFT_H
#define SIGNAL_MATRIX_FFT_H

#include "base/resources.h"
#include "fft/roots.h"
#include "signal/whole_kernels.h"
#include "tensor/dtype.h"

typedef struct {
    dtype type; /* of the samples */
    size_t size, rows, length;
    size_t pitch;      /* bytes from a row to the next */
    size_t bin_rows;   /* of `length` bins each */
    size_t room_bytes; /* for each thread, once it is created */

    /* The rest is private. */
    const whole_kernels *kernels;
    fftk_plan *down[2], *along[2]; /* in each direction */
    void *work;
    root_table roots;
} matrix_fft;

/* A size from `least` up that wastes an eighth at most. */
size_t matrix_fft_good_size(size_t least);

/* The size is 2^12 or more times an odd number, which should be small. It allocates nothing. */
matrix_fft matrix_fft_plan(dtype type, size_t size);

/* Release it after a failure too. */
bool matrix_fft_create(matrix_fft *fft, const resources *limits);
void matrix_fft_release(matrix_fft *fft);

/* The first step of the transform, or the last of the inverse. It uses all threads. */
void matrix_fft_columns(const matrix_fft *fft, fftk_direction direction, char *matrix);

/* One thread's hold on a row of bins. */
typedef struct {
    const matrix_fft *fft;
    size_t index;
    row_twiddles twiddles;
    char *bins[2]; /* for the caller: two rows of them */
    char *spare, *work;
} matrix_row;

/* The room is aligned to a cache line. */
matrix_row matrix_fft_row(const matrix_fft *fft, size_t index, char *room);

/* With a `pitch` of 0, the matrix is the one row of a signal that ends within it. Its columns need
 * no transform. */
void matrix_row_take(const matrix_row *row, const char *matrix, size_t pitch, void *bins);
void matrix_row_put(const matrix_row *row, const void *bins, char *matrix);

/* For a caller that wants the bins in order after all. The first finishes a row in place. After
 * that, the second gives any bins, even past either end. Its room holds 2·R more than those. */
void matrix_row_keep(const matrix_row *row, char *matrix);
const void *matrix_fft_bins(const matrix_fft *fft, const char *matrix, ptrdiff_t first,
                            size_t count, char *room);

#endif
