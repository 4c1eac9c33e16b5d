#include "fft/nonuniform/window.h"

#include <math.h>

static const double PI = 3.14159265358979323846;

grid_window window_for(size_t width, double oversampling) {
    const double lobe = (double)width * (1 - 0.5 / oversampling);
    /* A wide window is smooth over one cell, and more so on a coarse grid. */
    const size_t spared = width > 4 ? (size_t)((double)(width - 4) * 0.48 / oversampling) : 0;
    return (grid_window){width, width + 1 - spared, PI * sqrt(lobe * lobe - 0.7)};
}

/* The exponent is the known rate. The factor covers what was measured, with the polynomials. */
double window_aliasing(size_t width, double oversampling) {
    return (12 + 0.8 * (double)width) * (0.2 + 0.4 * oversampling) *
           exp(-PI * (double)width * sqrt(1 - 1 / oversampling));
}

static double transform_at(const grid_window *window, double frequency) {
    const double angle = PI * frequency * (double)window->width;
    const double root = sqrt(window->beta * window->beta - angle * angle);
    /* sinh(root)/e^β, without the rounding of a large exponent. */
    const double rising = exp(-angle * angle / (window->beta + root));
    return (double)window->width * rising * (1 - exp(-2 * root)) / (2 * root);
}

double window_gain(size_t width, double oversampling) {
    const grid_window window = window_for(width, oversampling);
    return transform_at(&window, 0) / transform_at(&window, 0.5 / oversampling);
}

/* The nodes of Chebyshev's interpolation are cosines[2i + 1]. */
typedef struct {
    size_t count;
    double cosines[4 * CORRECTION_TERMS];
} nodes;

static nodes nodes_for(size_t count) {
    nodes made = {.count = count};
    for (size_t i = 0; i <= count; i++) {
        const double cosine = cos(PI * (double)i / (double)(2 * count));
        made.cosines[2 * count - i] = made.cosines[2 * count + i] = -cosine;
        made.cosines[i] = made.cosines[(4 * count - i) % (4 * count)] = cosine;
    }
    return made;
}

static void interpolate(const nodes *at, const double *values, double *series) {
    for (size_t k = 0; k < at->count; k++) {
        double sum = 0;
        for (size_t i = 0, angle = k; i < at->count; i++) {
            sum += values[i] * at->cosines[angle];
            angle += 2 * k;
            angle -= angle >= 4 * at->count ? 4 * at->count : 0;
        }
        series[k] = sum * (k == 0 ? 1 : 2) / (double)at->count;
    }
}

/* The window over e^β, at the nodes of one cell. I0(2√q) is Σ q^k/k!². */
static void sample_cell(const grid_window *window, const nodes *at, size_t cell, double *values) {
    const double width = (double)window->width;
    double squares[WIDEST_DOUBLE] = {0};
    double sums[WIDEST_DOUBLE] = {0};
    for (size_t i = 0; i < at->count; i++) {
        const double z = (2 * (double)cell + 1 - width - at->cosines[2 * i + 1]) / width;
        squares[i] = window->beta * window->beta / 4 * (1 - z * z);
    }
    for (size_t k = (size_t)window->beta + 12; k > 0; k--) {
        const double ratio = 1 / (double)(k * k);
        for (size_t i = 0; i < WIDEST_DOUBLE; i++) {
            sums[i] = 1 + sums[i] * (squares[i] * ratio);
        }
    }
    const double scale = exp(-window->beta);
    for (size_t i = 0; i < at->count; i++) {
        values[i] = sums[i] * scale;
    }
}

/* From a Chebyshev series in 2t to the powers of t, by Clenshaw's recurrence on polynomials. */
static void to_powers(const double *series, size_t count, double *powers) {
    double later[WIDEST_DOUBLE] = {0};
    for (size_t i = 0; i < count; i++) {
        powers[i] = 0;
    }
    for (size_t k = count; k-- > 0;) {
        for (size_t i = count; i-- > 0;) {
            const double next = (i > 0 ? (k > 0 ? 4 : 2) * powers[i - 1] : series[k]) - later[i];
            later[i] = powers[i];
            powers[i] = next;
        }
    }
}

void window_fit(const grid_window *window, double powers[WIDEST_DOUBLE][WIDEST_DOUBLE]) {
    const nodes at = nodes_for(window->terms);
    for (size_t cell = 0; 2 * cell < window->width; cell++) {
        double values[WIDEST_DOUBLE];
        double series[WIDEST_DOUBLE];
        sample_cell(window, &at, cell, values);
        interpolate(&at, values, series);
        to_powers(series, at.count, powers[cell]);
        const size_t mirror = window->width - 1 - cell;
        for (size_t k = 0; k < at.count; k++) {
            powers[mirror][k] = k % 2 == 0       ? powers[cell][k]
                                : mirror == cell ? 0
                                                 : -powers[cell][k];
        }
    }
}

void window_correction(const grid_window *window, double highest, double series[CORRECTION_TERMS]) {
    const nodes at = nodes_for(CORRECTION_TERMS);
    double values[CORRECTION_TERMS];
    for (size_t i = 0; i < CORRECTION_TERMS; i++) {
        values[i] = 1 / transform_at(window, highest * sqrt((1 + at.cosines[2 * i + 1]) / 2));
    }
    interpolate(&at, values, series);
}
