/* The normal equations at a frequency need the means of y·e^iωt, e^iωt and e^2iωt over the
 * samples. Each is one adjoint transform, and only the first depends on the values. */
#include "signal/periodogram.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "fft/estimate.h"

/* A sinusoid's variance over even samples is 0.5. A phase at which it is below this cannot be told
 * from the constant, as near 0 and half the rate, and is left out of the fit. */
static const float LEAST_VARIANCE = 0.025F;

/* The inverse of the covariance of the cosine and the sine. */
typedef struct {
    float cc, cs, ss;
} inverse;

struct periodogram {
    periodogram_spec spec;
    fftk_nufft_plan *plan;
    double *points;
    float *turns; /* e^iωt of the middle frequency, which the transform counts from */
    float *values, *modes;
    inverse *inverses;
    void *work;
};

static fftk_nufft_spec transform_spec(const periodogram_spec *spec, const double *points) {
    return (fftk_nufft_spec){.precision = FFTK_SINGLE,
                             .rank = 1,
                             .shape = &spec->bins,
                             .point_count = spec->count,
                             .points = points,
                             .point_precision = FFTK_DOUBLE,
                             .point_unit = FFTK_CYCLES,
                             .tolerance = spec->tolerance,
                             .threads = spec->threads};
}

size_t periodogram_bytes(const periodogram_spec *spec) {
    const fftk_nufft_spec transform = transform_spec(spec, NULL);
    return size_add(size_add(size_mul(spec->bins, 2 * sizeof(float) + sizeof(inverse)),
                             size_mul(spec->count, sizeof(double) + 4 * sizeof(float))),
                    nufft_memory_estimate(&transform));
}

/* Plans for `multiple` times each frequency, and leaves the means of its e^iωt in the modes. */
static bool transform_ones(periodogram *self, double multiple) {
    const periodogram_spec *spec = &self->spec;
    const size_t middle_bin = spec->bins / 2;
    const double middle = spec->first + spec->step * (double)middle_bin;
    fftk_nufft_destroy(self->plan);
    for (size_t i = 0; i < spec->count; i++) {
        const double cycles = multiple * middle * spec->times[i];
        const double angle = 2 * M_PI * (cycles - rint(cycles));
        self->points[i] = multiple * spec->step * spec->times[i];
        self->turns[2 * i] = (float)(cos(angle) / (double)spec->count);
        self->turns[2 * i + 1] = (float)(sin(angle) / (double)spec->count);
    }
    const fftk_nufft_spec transform = transform_spec(spec, self->points);
    if (fftk_nufft_create(&transform, &self->plan) != FFTK_OK) {
        return false;
    }
    /* Both plans have one size. */
    self->work =
        self->work != NULL ? self->work : memory_allocate(fftk_nufft_work_size(self->plan));
    return self->work != NULL &&
           fftk_nufft_adjoint(self->plan, self->turns, self->modes, self->work) == FFTK_OK;
}

static inverse invert(float cc, float cs, float ss) {
    const float trace = cc + ss;
    const float determinant = cc * ss - cs * cs;
    if (determinant > LEAST_VARIANCE * trace && trace > LEAST_VARIANCE) {
        return (inverse){ss / determinant, -cs / determinant, cc / determinant};
    }
    const float scale = trace > LEAST_VARIANCE ? 1 / (trace * trace) : 0;
    return (inverse){cc * scale, cs * scale, ss * scale};
}

static bool find_inverses(periodogram *self) {
    const bool is_complex = self->spec.is_complex;
    const float *modes = self->modes;
    if (!is_complex && !transform_ones(self, 2)) {
        return false;
    }
    for (size_t k = 0; !is_complex && k < self->spec.bins; k++) {
        self->inverses[k] = (inverse){modes[2 * k] / 2, modes[2 * k + 1] / 2, 0};
    }
    if (!transform_ones(self, 1)) {
        return false;
    }
    for (size_t k = 0; k < self->spec.bins; k++) {
        const float c = modes[2 * k];
        const float s = modes[2 * k + 1];
        inverse *own = &self->inverses[k];
        *own = is_complex ? invert(1 - c * c - s * s, 0, 1 - c * c - s * s)
                          : invert(0.5F + own->cc - c * c, own->cs - c * s, 0.5F - own->cc - s * s);
    }
    return true;
}

periodogram *periodogram_create(const periodogram_spec *spec) {
    periodogram *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    self->spec = *spec;
    self->points = memory_allocate(size_mul(spec->count, sizeof(double)));
    self->turns = memory_allocate(size_mul(spec->count, 2 * sizeof(float)));
    self->values = memory_allocate(size_mul(spec->count, 2 * sizeof(float)));
    self->modes = memory_allocate(size_mul(spec->bins, 2 * sizeof(float)));
    self->inverses = memory_allocate(size_mul(spec->bins, sizeof(inverse)));
    if (self->points == NULL || self->turns == NULL || self->values == NULL ||
        self->modes == NULL || self->inverses == NULL || !find_inverses(self)) {
        periodogram_destroy(self);
        return NULL;
    }
    return self;
}

void periodogram_destroy(periodogram *self) {
    if (self != NULL) {
        fftk_nufft_destroy(self->plan);
        free(self->points);
        free(self->turns);
        free(self->values);
        free(self->modes);
        free(self->inverses);
        free(self->work);
        free(self);
    }
}

const float *periodogram_run(periodogram *self, const double *values, periodogram_scale scale) {
    const size_t count = self->spec.count;
    double squares = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        squares += values[i] * values[i];
    }
    const double rms = sqrt(squares / (double)count);
    const double gain = rms > 0 ? 1 / rms : 0;
    for (size_t i = 0; i < count; i++) { /* conjugate, as the transform's sign is + */
        const double re = values[2 * i] * gain;
        const double im = -values[2 * i + 1] * gain;
        const float *turn = self->turns + 2 * i;
        self->values[2 * i] = (float)(re * turn[0] - im * turn[1]);
        self->values[2 * i + 1] = (float)(re * turn[1] + im * turn[0]);
    }
    /* With its work given, it cannot fail. */
    (void)fftk_nufft_adjoint(self->plan, self->values, self->modes, self->work);
    float *results = self->modes;
    for (size_t k = 0; k < self->spec.bins; k++) {
        const float c = results[2 * k];
        const float s = results[2 * k + 1];
        const inverse *own = &self->inverses[k];
        const float a = own->cc * c + own->cs * s;
        const float b = own->cs * c + own->ss * s;
        results[k] = scale == PERIODOGRAM_SHARE ? a * c + b * s : sqrtf(a * a + b * b) * (float)rms;
    }
    return results;
}
