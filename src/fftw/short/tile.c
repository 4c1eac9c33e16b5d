/* One split signal whose values are adjacent, as rows of four or five: a butterfly down the
 * columns, twiddles, and a butterfly along the rows. */
#if VECTOR_BYTES == 32 && !VECTOR_DOUBLE
#undef VECTOR_BYTES
#define VECTOR_BYTES 16 /* no longer than a row */
#endif

#include "fft/kernels/shuffle.h"
#include "fft/kernels/split.h"
#include "fftw/short/kernels.h"

typedef cvec number;
#define NUMBER(operation) cvec_##operation

typedef struct {
    const cvec *values;
    cvec *bins;
} ends;

KERNEL cvec fetch(const ends *at, const int j) {
    return at->values[j];
}

KERNEL void deliver(const ends *at, const int k, cvec value) {
    at->bins[k] = value;
}

#include "fft/kernels/butterfly.h"

enum { MOST_ROWS = 8, MOST_WIDTH = 5, MOST_PIECES = (MOST_WIDTH + LANES - 1) / LANES };

/* A run of values is taken in pieces of one vector, the last of which may overlap. */
KERNEL int piece_at(const int next, const int length) {
    return next + LANES <= length ? next : length - LANES;
}

KERNEL cvec load_parts(const real *re, const real *im, ptrdiff_t at) {
    return (cvec){vec_load(re + at), vec_load(im + at)};
}

KERNEL void down_columns(const real *re, const real *im, const real *twiddles, cvec *bins,
                         const int a, const int b, const int width) {
    cvec values[MOST_ROWS];
    UNROLLED
    for (ptrdiff_t j = 0; j < (ptrdiff_t)a * b; j++) {
        values[j] = load_parts(re, im, j * width);
    }
    ends at = {values, bins};
    butterfly(&at, a, b);
    UNROLLED
    for (ptrdiff_t k = 1; k < (ptrdiff_t)a * b; k++) {
        bins[k] = cvec_mul(bins[k], load_parts(twiddles, twiddles + LONGEST_SHORT, k * width));
    }
}

/* For a vector of rows, from `first` on. */
KERNEL void along_rows(cvec (*bins)[MOST_ROWS], const int first, real *re, real *im,
                       const ptrdiff_t rows, const int width) {
    vec parts[2][MOST_WIDTH];
    cvec values[MOST_WIDTH];
    UNROLLED
    for (int next = 0; next < width; next += LANES) {
        const int column = piece_at(next, width);
        UNROLLED
        for (int i = 0; i < LANES; i++) {
            parts[0][column + i] = bins[next / LANES][first + i].re;
            parts[1][column + i] = bins[next / LANES][first + i].im;
        }
        transpose(parts[0] + column);
        transpose(parts[1] + column);
    }
    UNROLLED
    for (int j = 0; j < width; j++) {
        values[j] = (cvec){parts[0][j], parts[1][j]};
    }
    dft(values, width);
    UNROLLED
    for (ptrdiff_t k = 0; k < width; k++) {
        vec_store(re + first + k * rows, values[k].re);
        vec_store(im + first + k * rows, values[k].im);
    }
}

KERNEL void run(const short_layout *layout, const real *in, real *out, const real *in_imaginary,
                real *out_imaginary, size_t rounds, const int a, const int b, const int width) {
    const int rows = a * b;
    for (ptrdiff_t from = 0, to = 0; rounds > 0;
         rounds--, from += layout->in_next, to += layout->out_next) {
        cvec bins[MOST_PIECES][MOST_ROWS];
        UNROLLED
        for (int next = 0; next < width; next += LANES) {
            const int column = piece_at(next, width);
            down_columns(in + from + column, in_imaginary + from + column,
                         (const real *)layout->roots + column, bins[next / LANES], a, b, width);
        }
        UNROLLED
        for (int next = 0; next < rows; next += LANES) {
            along_rows(bins, piece_at(next, rows), out + to, out_imaginary + to, rows, width);
        }
    }
}

/* Each length is a·b rows. */
#define TILES(X) X(16, 4, 1) X(20, 5, 1) X(24, 3, 2) X(25, 5, 1) X(28, 7, 1) X(30, 3, 2) X(32, 8, 1)
#define DEFINE(n, a, b)                                                                            \
    static void tile_##n(const short_layout *layout, const void *in, void *out,                    \
                         const void *in_imaginary, void *out_imaginary, size_t rounds) {           \
        run(layout, in, out, in_imaginary, out_imaginary, rounds, a, b, (int)tile_width(n));       \
    }
TILES(DEFINE)

#define ROW(n, a, b) [n][SHORT_COMPLEX] = tile_##n,
extern const short_table VECTOR_NAME(short_tiles);
const short_table VECTOR_NAME(short_tiles) = {1, {TILES(ROW)}};
