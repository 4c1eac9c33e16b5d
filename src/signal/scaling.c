#include "signal/scaling.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "signal/kernels.h"
#include "tensor/convert.h"

int scaling_exponent(double peak, int least, int most, int target) {
    if (peak == 0 || !isfinite(peak)) {
        return 0;
    }
    const int own = ilogb(peak);
    return own >= least && own < most ? 0 : own - target;
}

double scaling_peak(dtype type, const void *elements, size_t count) {
    return signal_kernels_for(dtype_precision(type))
        ->peak(elements, type.is_complex ? 2 * count : count);
}

void scaling_apply(dtype type, void *to, const void *from, size_t count, int exponent) {
    if (exponent != 0 || to != from) {
        signal_kernels_for(dtype_precision(type))
            ->scale(to, from, type.is_complex ? 2 * count : count, exponent);
    }
}

int scaling_growth(size_t terms) {
    return terms <= 1 ? 0 : ilogb((double)(terms - 1)) + 1;
}

int scaling_excess(dtype type, double peak, int bits) {
    const int most = dtype_precision(type) == FFTK_DOUBLE ? DBL_MAX_EXP : FLT_MAX_EXP;
    const int excess = isnormal(peak) ? ilogb(peak) + 1 + bits - most : 0;
    return excess > 0 ? excess : 0;
}

double scaling_log10(double value, int exponent) {
    return log10(value) + exponent * (M_LN2 * M_LOG10E);
}

void scaled_sums_clear(scaled_sums *sums) {
    memset(sums->values, 0, sums->count * sizeof *sums->values);
    if (sums->excess != NULL) {
        memset(sums->excess, 0, sums->count * sizeof *sums->excess);
    }
    sums->exponent = 2 * EXPONENT_OF_SILENCE;
}

static void multiply_all(double *values, size_t count, double factor) {
    if (values != NULL && factor != 1) {
        signal_kernels_for(FFTK_DOUBLE)->rescale(values, count, -INFINITY, factor, 0);
    }
}

/* Raises the sums' exponent to that of some terms, if it is lower. Returns the factor that then
 * brings the terms to the sums' exponent. */
static double admit(scaled_sums *sums, int exponent) {
    if (exponent < sums->exponent) {
        return ldexp(1, exponent - sums->exponent);
    }
    const bool is_silent = sums->exponent < EXPONENT_OF_SILENCE / 2;
    if (exponent > sums->exponent && !is_silent) {
        const double factor = ldexp(1, sums->exponent - exponent);
        multiply_all(sums->values, sums->count, factor);
        multiply_all(sums->excess, sums->count, factor);
    }
    sums->exponent = exponent;
    return 1;
}

static void take_terms(scaled_sums *sums, fftk_precision precision, const char *terms, int exponent,
                       bool keeps_greatest) {
    enum { PIECE = 512 };
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const dtype type = dtype_working(precision, false);
    const double factor = admit(sums, exponent);
    double room[PIECE];
    for (size_t first = 0; first < sums->count; first += PIECE) {
        const size_t count = size_min(PIECE, sums->count - first);
        double *values = sums->values + first;
        const void *piece = terms + first * dtype_size(type);
        if (precision != FFTK_DOUBLE || factor != 1) {
            convert(dtype_working(FFTK_DOUBLE, false), room, type, piece, count, NULL);
            multiply_all(room, count, factor);
            piece = room;
        }
        const double *wide = piece;
        if (keeps_greatest) {
            for (size_t i = 0; i < count; i++) {
                values[i] = wide[i] > values[i] || isnan(wide[i]) ? wide[i] : values[i];
            }
        } else if (sums->excess != NULL) {
            kernels->add_compensated(values, sums->excess + first, wide, count);
        } else {
            kernels->add(values, wide, count);
        }
    }
}

void scaled_sums_add(scaled_sums *sums, fftk_precision precision, const void *terms, int exponent) {
    take_terms(sums, precision, terms, exponent, false);
}

void scaled_sums_max(scaled_sums *sums, fftk_precision precision, const void *terms, int exponent) {
    take_terms(sums, precision, terms, exponent, true);
}
