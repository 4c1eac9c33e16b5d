#include "fft/nonuniform/places.h"

#include <math.h>

/* 1/2π, and what rounding took from that. */
static const double TURNS_A_RADIAN = 0x1.45f306dc9c883p-3, TURNS_REST = -0x1.6b01ec5417056p-57;

axis_scale scale_for(const grid_geometry *geometry, size_t axis, fftk_point_unit unit,
                     double tolerance) {
    const double cells = (double)geometry->axes[axis].cells;
    const double period = unit == FFTK_BINS     ? (double)geometry->axes[axis].modes
                          : unit == FFTK_CYCLES ? 1
                                                : 0;
    const double whole = period > 0 ? cells / period : cells * TURNS_A_RADIAN;
    const double rest = period > 0 ? fma(-whole, period, cells) / period
                                   : fma(cells, TURNS_A_RADIAN, -whole) + cells * TURNS_REST;
    const double high = (float)whole;
    return (axis_scale){.high = high,
                        .low = (whole - high) + rest,
                        .lead = (double)(geometry->window.width - 1) / 2,
                        .cells = cells,
                        .period = period,
                        .reach = fmin(0x1p48, tolerance * 0x1p70) / whole};
}

double place_far(const axis_scale *scale, double x, uint32_t *cell) {
    /* The C library reduces the argument of a sine exactly. */
    const long double near = scale->period > 0 ? fmod(x, scale->period) : atan2l(sinl(x), cosl(x));
    const long double place = near * ((long double)scale->high + scale->low) - scale->lead;
    const double nearest = (double)roundl(place);
    *cell = (uint32_t)(nearest - scale->cells * floor(nearest / scale->cells));
    return (double)(place - nearest);
}
