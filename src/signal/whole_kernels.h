/* The inner loops of the commands that take a long signal whole, for one precision and the CPU's
 * instruction set. Pointers are to reals of that precision. */
#ifndef SIGNAL_WHOLE_KERNELS_H
#define SIGNAL_WHOLE_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#include "fft/fftk.h"

enum { TWIDDLE_SPAN = 256, GRID_CELL = 64 };

/* Value c of a row has the twiddle coarse[c / TWIDDLE_SPAN]·(1 + fine[c % TWIDDLE_SPAN]). */
typedef struct {
    const void *coarse; /* complex numbers */
    const void *fine;   /* all the real parts, and then the imaginary ones */
    size_t length;      /* a multiple of TWIDDLE_SPAN */
} row_twiddles;

/* Nodes that lie GRID_CELL samples apart. Each is tied to `order` cells of samples, of which the
 * last is its own, and has a value at frequency 0 and one at half the rate. */
typedef struct {
    const void *weights; /* of those samples */
    size_t order;
    void *at_zero, *at_half_rate;
} coarse_grid;

enum { SINGLE_TAPS = 8, DOUBLE_TAPS = 16, SINGLE_TERMS = 4, MOST_TERMS = 6 };
enum { PIECE_BITS = 6, WINDOW_PIECES = 1 << PIECE_BITS };

/* A polynomial in u, which goes from −½ to ½ in `length` places. Its constant comes first. */
typedef struct {
    const double *terms; /* MOST_TERMS */
    size_t first, length;
} curve_piece;

/* Each result is the sum of the taps times the bins from its place on. The fraction of that place
 * picks a piece of the window, whose taps are such polynomials. */
typedef struct {
    /* (WINDOW_PIECES, terms, DOUBLE_TAPS). The taps of the first half alternate with those of the
     * second, and zeros follow. */
    const void *window;
    size_t stride;           /* from place to place, in whole bins… */
    uint64_t step, fraction; /* …and in 2^−64 of one, as is the first place */
    double gain;
} sampling;

typedef struct {
    /* The first multiplies complex values by their twiddles, and the second by the conjugates. */
    void (*twiddle)(void *to, const void *from, const row_twiddles *by);
    void (*untwiddle)(void *to, const void *from, const row_twiddles *by);

    /* The same for real columns that were transformed in pairs, as complex ones. Row k and its
     * mirror, row −k, hold `length` reals each, and together one complex row of that length. */
    void (*unpair)(void *to, const void *row, const void *mirror, const row_twiddles *by);
    void (*pair)(void *row, void *mirror, const void *from, const row_twiddles *by);

    /* Of complex bins. With both times `scale`, y becomes y·conj(x) / (|x|² + floor). */
    void (*divide)(void *y, const void *x, double scale, double floor, size_t count);

    /* bins /= |bins| + floor */
    void (*whiten)(void *bins, double floor, size_t count);

    /* Sets the nodes, in double, to Σ w·x and Σ w·x·(−1)^i. The samples start with the first's. */
    void (*spread)(const coarse_grid *to, const void *samples, size_t nodes);

    /* Adds Σ w·(at_zero − at_half_rate·(−1)^i) to each sample, from the first node's own cell on.
     */
    void (*interpolate)(const coarse_grid *from, void *samples, size_t cells);

    /* Makes complex numbers of their parts. The count is a multiple of GRID_CELL. */
    void (*join)(void *to, const void *re, const void *im, size_t count);

    /* Raises the first of `most` to the greatest of some reals, and the second to minus the least.
     */
    void (*reach)(const void *values, size_t count, double most[2]);

    /* Copies complex numbers backward, as their conjugates. */
    void (*reflect)(void *to, const void *from, size_t count);

    /* Multiplies values of one or two parts by a curve. */
    void (*taper)(void *to, const void *from, const curve_piece *by, size_t count, size_t parts);

    /* Gives TWIDDLE_SPAN results, from complex bins. */
    void (*sample)(void *to, const void *bins, const sampling *at);
} whole_kernels;

const whole_kernels *whole_kernels_for(fftk_precision precision);

#endif
