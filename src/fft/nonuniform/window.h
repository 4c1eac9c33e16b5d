/* The Kaiser–Bessel window I0(β·√(1 − z²)), which spreads a point over `width` cells. Its Fourier
 * transform has a closed form, so planning needs no quadrature. */
#ifndef FFT_NONUNIFORM_WINDOW_H
#define FFT_NONUNIFORM_WINDOW_H

#include <stdbool.h>
#include <stddef.h>

#include "base/private.h"

enum { WIDEST_SINGLE = 10, WIDEST_DOUBLE = 16, CORRECTION_TERMS = 24 };

typedef struct {
    size_t width;
    size_t terms; /* of the polynomial that stands for it over one cell */
    double beta;
} grid_window;

/* For a grid with at least `oversampling` cells to a mode, from 1.2 to 2.5. */
grid_window window_for(size_t width, double oversampling) PRIVATE(window_for);

/* A bound on the relative error along one axis, for any mode and any point. */
double window_aliasing(size_t width, double oversampling) PRIVATE(window_aliasing);

/* How much more the highest mode is corrected than mode 0. Rounding errors grow as much. */
double window_gain(size_t width, double oversampling) PRIVATE(window_gain);

/* A point that lies t cells past the middle of its cells, with |t| ≤ 1/2, gives cell j the weight
 * Σ powers[j][k]·t^k. */
void window_fit(const grid_window *window, double powers[WIDEST_DOUBLE][WIDEST_DOUBLE])
    PRIVATE(window_fit);

/* The reciprocal of the window's transform at f cycles a cell, up to `highest`, as a Chebyshev
 * series in 2·(f/highest)² − 1. */
void window_correction(const grid_window *window, double highest, double series[CORRECTION_TERMS])
    PRIVATE(window_correction);

#endif
