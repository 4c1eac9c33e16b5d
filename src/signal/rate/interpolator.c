#include "signal/rate/interpolator.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "tensor/convert.h"
#include "tensor/dispatch.h"

ISA_TABLES(interpolate_kernels, interpolators);

enum { PHASES = 1 << PHASE_BITS, MOST_TERMS = 4 };

/* The main lobe of the pulse's transform ends at ¾ cycle per sample, where the images begin. */
static double beta_of(const interpolate_kernels *kernels) {
    return 0.75 * M_PI * (double)kernels->taps;
}

/* I₀(β·√(1 − x²)), scaled to stay below 1. */
static double pulse(const interpolate_kernels *kernels, double offset) {
    const double x = 2 * offset / (double)kernels->taps;
    const double beta = beta_of(kernels);
    double term = exp(-beta);
    double sum = term;
    for (unsigned k = 1; term > sum * DBL_EPSILON; k++) {
        term *= beta * beta * (1 - x * x) / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

double interpolator_gain(const interpolator *between, double frequency) {
    const double taps = (double)between->kernels->taps;
    const double beta = beta_of(between->kernels);
    const double root = sqrt(beta * beta - pow(M_PI * taps * frequency, 2));
    return taps * sinh(root) / root * exp(-beta);
}

double interpolator_lead(const interpolator *between) {
    return (double)between->kernels->taps / 2 - 1;
}

/* The polynomial in t that meets the pulse at offset + t/PHASES on Chebyshev's nodes in (0, 1):
 * Newton's divided differences, multiplied out. The lowest power is first. */
static void fit(const interpolate_kernels *kernels, double offset, double terms[MOST_TERMS]) {
    const size_t count = kernels->terms;
    double nodes[MOST_TERMS] = {0};
    for (size_t i = 0; i < count; i++) {
        nodes[i] = (1 - cos(M_PI * ((double)i + 0.5) / (double)count)) / 2;
        terms[i] = pulse(kernels, offset + nodes[i] / PHASES);
    }
    for (size_t order = 1; order < count; order++) {
        for (size_t i = count - 1; i >= order; i--) {
            terms[i] = (terms[i] - terms[i - 1]) / (nodes[i] - nodes[i - order]);
        }
    }
    for (size_t order = count; order-- > 0;) {
        for (size_t i = order; i + 1 < count; i++) {
            terms[i] -= nodes[order] * terms[i + 1];
        }
    }
}

bool interpolator_create(interpolator *between, dtype type) {
    const interpolate_kernels *kernels = interpolators[isa_in_use()][dtype_precision(type)];
    const dtype part = {type.part, false};
    const size_t bytes = PHASES * kernels->terms * kernels->width * dtype_size(part);
    char *table = memory_allocate(bytes);
    *between = (interpolator){kernels, type.is_complex, table};
    if (table == NULL) {
        return false;
    }
    memset(table, 0, bytes);
    for (size_t phase = 0; phase < PHASES; phase++) {
        for (size_t tap = 0; tap < kernels->taps; tap++) {
            double terms[MOST_TERMS] = {0};
            fit(kernels, interpolator_lead(between) - (double)tap + (double)phase / PHASES, terms);
            for (size_t power = 0; power < kernels->terms; power++) {
                const size_t row = (phase + 1) * kernels->terms - 1 - power;
                convert(part, table + (row * kernels->width + tap) * dtype_size(part),
                        dtype_working(FFTK_DOUBLE, false), &terms[power], 1, NULL);
            }
        }
    }
    return true;
}

static uint64_t as_position(double samples) {
    return (uint64_t)llround(ldexp(samples, POSITION_BITS));
}

void interpolator_run(const interpolator *between, void *to, const void *samples, double first,
                      double stride, size_t count) {
    between->kernels->run(to, samples, between->is_complex, between->table, as_position(first),
                          as_position(stride), count);
}
