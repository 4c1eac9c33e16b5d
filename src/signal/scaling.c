#include "signal/scaling.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "signal/kernels.h"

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

double scaled_sums_admit(scaled_sums *sums, int exponent) {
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

void scaled_sums_add(scaled_sums *sums, double *terms, int exponent) {
    multiply_all(terms, sums->count, scaled_sums_admit(sums, exponent));
    signal_kernels_for(FFTK_DOUBLE)
        ->add_compensated(sums->values, sums->excess, terms, sums->count);
}

void scaled_sums_max(scaled_sums *sums, double *terms, int exponent) {
    multiply_all(terms, sums->count, scaled_sums_admit(sums, exponent));
    double *values = sums->values;
    for (size_t i = 0; i < sums->count; i++) {
        values[i] = terms[i] > values[i] || isnan(terms[i]) ? terms[i] : values[i];
    }
}
