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
 * it takes three, and the step is the least that the signal makes. */
bool clipping_found(const clipping_search *search) {
    const size_t stride = search->stride;
    const double step = encoding_step(search->encoding);
    const bool is_full = search->peak >= 1 - step && search->peak <= 1;
    const double level = is_full ? 1 - step : search->peak;
    if (search->peak == 0 || !measure_kernels_for(search->precision)
                                  ->repeats_at(search->values, search->count, stride, level)) {
        return false;
    }
    double least_step = INFINITY;
    double steepest = 0;
    for (size_t i = stride; i + 2 * stride < search->count; i++) {
        const double here = value_at(search, i);
        const double rise = fabs(here - value_at(search, i - stride));
        least_step = rise > 0 && rise < least_step ? rise : least_step;
        if (fabs(here) >= level && here == value_at(search, i + stride) &&
            (is_full || here == value_at(search, i + 2 * stride))) {
            steepest = fmax(steepest, rise);
        }
    }
    return least_step < level && steepest > STEEP_STEPS * (is_full ? step : least_step);
}
