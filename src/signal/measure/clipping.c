#include "signal/measure/clipping.h"

#include <limits.h>
#include <math.h>

#include "signal/measure/measure_kernels.h"

/* Beside three equal samples, the top of a rounded sine falls by half as many steps at most. */
enum { STEEP_STEPS = 8 };

/* Floating-point audio has often been 16-bit. */
static const double USUAL_STEP = 0x1p-15;

static double value_at(const clipping_search *search, size_t place) {
    return search->precision == FFTK_DOUBLE ? ((const double *)search->values)[place]
                                            : (double)((const float *)search->values)[place];
}

static double encoding_step(dtype encoding) {
    const int bits = CHAR_BIT * (int)dtype_size((dtype){encoding.part, false});
    return dtype_kind(encoding) == KIND_SCALED ? fmax(ldexp(1, 1 - bits), USUAL_STEP) : USUAL_STEP;
}

/* At full scale two equal samples make a top, and the encoding tells the step. At any other level
 * it takes three, and the step is the least that the signal makes: `step` is then 0. */
static bool has_steep_top(const clipping_search *search, size_t first, double level, double step) {
    const size_t stride = search->stride;
    double least_step = INFINITY;
    double steepest = 0;
    for (size_t i = first + stride; i + 2 * stride < search->count; i += stride) {
        const double here = value_at(search, i);
        const double rise = fabs(here - value_at(search, i - stride));
        least_step = rise > 0 && rise < least_step ? rise : least_step;
        if (fabs(here) >= level && here == value_at(search, i + stride) &&
            (step > 0 || here == value_at(search, i + 2 * stride))) {
            steepest = fmax(steepest, rise);
        }
    }
    return least_step < level && steepest > STEEP_STEPS * (step > 0 ? step : least_step);
}

bool clipping_found(const clipping_search *search) {
    const double step = encoding_step(search->encoding);
    const bool is_full = search->peak >= 1 - step && search->peak <= 1;
    const double level = is_full ? 1 - step : search->peak;
    const measure_kernels *kernels = measure_kernels_for(search->precision);
    if (level == 0 || !kernels->repeats_at(search->values, search->count, search->stride, level)) {
        return false;
    }
    bool found = false;
    for (size_t first = 0; !found && first < search->stride; first++) {
        found = has_steep_top(search, first, level, is_full ? step : 0);
    }
    return found;
}
