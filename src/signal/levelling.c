#include "signal/levelling.h"

#include <math.h>
#include <string.h>

#include "signal/scaling.h"
#include "tensor/convert.h"

static const double LEAST_SHARE = 0.01; /* of the energy, for a line that is worth moving */

enum { SAFE_BITS = 40 }; /* samples within 2^±this are not scaled */

/* base + mean + slope·(i − centre), by least squares with the squares of the weights. */
typedef struct {
    double base, mean, slope, centre;
    double energy, whole; /* of the line, and of the samples */
} straight_line;

static straight_line fit_line(const double *samples, size_t stride, const double *weights,
                              size_t count) {
    straight_line fit = {.base = samples[0]};
    double total = 0;
    double t = 0;
    double tt = 0;
    double x = 0;
    double xt = 0;
    double time = 0;
    for (size_t i = 0; i < count; i++) {
        const double weight = weights[i] * weights[i];
        const double value = weight * (samples[i * stride] - fit.base);
        total += weight;
        t += weight * time;
        tt += weight * time * time;
        x += value;
        xt += value * time++;
        fit.whole += weight * samples[i * stride] * samples[i * stride];
    }
    if (total > 0) {
        fit.centre = t / total;
        fit.mean = x / total;
        const double spread = tt - t * fit.centre;
        fit.slope = spread > 1e-9 * tt ? (xt - x * fit.centre) / spread : 0;
        const double offset = fit.base + fit.mean;
        fit.energy = offset * offset * total + fit.slope * fit.slope * spread;
    }
    return fit;
}

static void add_offset(const leveller *how, size_t part, size_t parts, const straight_line *fit) {
    double window_energy = 0;
    for (size_t i = 0; i < how->size; i++) {
        window_energy += how->weights[i] * how->weights[i];
    }
    const double offset = copysign(sqrt(fit->energy / window_energy), fit->base + fit->mean);
    for (size_t i = 0; i < how->size; i++) {
        how->wide[i * parts + part] += offset;
    }
}

levelled level_frame(const leveller *how, const void *own, size_t from, size_t to, void *frame) {
    const dtype wide_type = dtype_working(FFTK_DOUBLE, how->type.is_complex);
    const size_t parts = wide_type.is_complex ? 2 : 1;
    const size_t count = to - from;
    double *samples = how->wide + from * parts;
    const int exponent =
        scaling_exponent(scaling_peak(how->type, own, count), -SAFE_BITS, SAFE_BITS, 0);
    memset(how->wide, 0, how->size * dtype_size(wide_type));
    convert(wide_type, samples, how->type, own, count, NULL);
    scaling_apply(wide_type, samples, samples, count, -exponent);
    double removed = 0;
    for (size_t part = 0; part < parts && count > 0; part++) {
        const straight_line fit = fit_line(samples + part, parts, how->weights + from, count);
        if (how->keeps_energy && !(fit.energy > LEAST_SHARE * fit.whole)) {
            continue;
        }
        double time = -fit.centre;
        for (size_t i = part; i < count * parts; i += parts) {
            samples[i] = samples[i] - fit.base - (fit.mean + fit.slope * time++);
        }
        if (how->keeps_energy) {
            add_offset(how, part, parts, &fit);
        } else {
            removed += fit.energy;
        }
    }
    convert(how->type, frame, wide_type, how->wide, how->size, NULL);
    return (levelled){sqrt(removed * (double)how->size), exponent};
}
