#include "signal/levelling.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "signal/kernels.h"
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

static levelled level_unweighted(const leveller *how, const void *own, size_t from, size_t count,
                                 int exponent, char *frame) {
    const size_t size = dtype_size(how->type);
    char *samples = frame + from * size;
    memset(frame, 0, from * size);
    memset(samples + count * size, 0, (how->size - from - count) * size);
    scaling_apply(how->type, samples, own, count, -exponent);
    const double removed =
        signal_kernels_for(dtype_precision(how->type))
            ->detrend(samples, samples, count, how->type.is_complex ? 2 : 1, how->degree);
    return (levelled){sqrt(removed * (double)how->size), exponent};
}

levelled level_frame(const leveller *how, const void *own, size_t from, size_t to, void *frame) {
    const dtype wide_type = dtype_working(FFTK_DOUBLE, how->type.is_complex);
    const size_t parts = wide_type.is_complex ? 2 : 1;
    const size_t count = to - from;
    const int exponent =
        scaling_exponent(scaling_peak(how->type, own, count), -SAFE_BITS, SAFE_BITS, 0);
    if (how->weights == NULL) {
        return level_unweighted(how, own, from, count, exponent, frame);
    }
    double *samples = how->wide + from * parts;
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

/* Under Hann's window an offset is 1 in bin 0 and −1/2 beside it. A slope is i·ramp[k] in bin k and
 * the opposite in bin −k. That falls as 1/k³, to a billionth within NEAR_BINS. Farther
 * bins are corrected only while that changes them by more than a part in MUCH_MORE. */
enum { FITTED_BINS = 64, NEAR_BINS = 1024, MUCH_MORE = 1000 };

struct bin_leveller {
    dtype type;
    bool is_double;
    size_t size, count;
    double ramp[];
};

static bool fill_leveller(const void *model, void *table) {
    bin_leveller *how = table;
    *how = *(const bin_leveller *)model;
    /* The second difference of cot(k·step), in a form that does not cancel. */
    const double step = M_PI / (double)how->size;
    const double gap = sin(step) * sin(step);
    for (size_t k = 1; k < how->count; k++) {
        const double sine = sin((double)k * step);
        how->ramp[k] = k == 1 ? 2 / tan(step) - 1 / tan(2 * step)
                              : -2 * gap * sqrt(1 - sine * sine) / (sine * (sine * sine - gap));
    }
    return true;
}

const bin_leveller *bin_leveller_borrow(memo *tables, dtype type, size_t size) {
    const bin_leveller model = {type, dtype_precision(type) == FFTK_DOUBLE, size, (size + 1) / 2};
    return memo_borrow(
        tables, &(memo_order){fill_leveller,
                              &model,
                              {type.part, type.is_complex, (double)size},
                              size_add(sizeof model, size_mul(model.count, sizeof(double)))});
}

static inline double complex bin_at(const bin_leveller *how, const void *bins, size_t bin) {
    return how->is_double ? ((const double complex *)bins)[bin]
                          : ((const float complex *)bins)[bin];
}

static inline double complex image_at(const bin_leveller *how, const void *bins, size_t bin) {
    return how->type.is_complex ? bin_at(how, bins, how->size - bin) : conj(bin_at(how, bins, bin));
}

static inline void subtract(const bin_leveller *how, void *bins, size_t bin, double complex value) {
    if (how->is_double) {
        ((double complex *)bins)[bin] -= value;
    } else {
        ((float complex *)bins)[bin] -= (float complex)value;
    }
}

static double power_of(double complex value) {
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

double level_bins(const bin_leveller *how, void *bins) {
    if (how->count < 2) {
        return 0;
    }
    const double complex offset =
        (bin_at(how, bins, 0) - (bin_at(how, bins, 1) + image_at(how, bins, 1)) / 2) / 1.5;
    double complex slope = 0;
    double spread = 0;
    for (size_t k = 1; k < size_min(how->count, FITTED_BINS); k++) {
        slope += how->ramp[k] * (bin_at(how, bins, k) - image_at(how, bins, k));
        spread += 2 * how->ramp[k] * how->ramp[k];
    }
    slope /= spread;
    subtract(how, bins, 0, offset);
    for (size_t k = 1; k < how->count; k++) {
        if (k >= NEAR_BINS &&
            MUCH_MORE * cabs(slope * how->ramp[k]) <= cabs(bin_at(how, bins, k))) {
            break;
        }
        const double complex beside = k == 1 ? -offset / 2 : 0;
        subtract(how, bins, k, beside + slope * how->ramp[k]);
        if (how->type.is_complex) {
            subtract(how, bins, how->size - k, beside - slope * how->ramp[k]);
        }
    }
    return 1.5 * power_of(offset) + spread * power_of(slope);
}
