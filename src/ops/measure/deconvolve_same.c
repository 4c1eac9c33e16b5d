/* That mode has cut off the rim of the convolution, and a quotient of spectra would spread the cut
 * over the whole result. So h is sought that makes |same(h ∗ x) − y|² + ε·|h|² least, by conjugate
 * gradients. Where the rim held nothing, the quotient is that h already. */
#include "ops/measure/deconvolve_same.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "base/memory.h"
#include "data/run/headroom.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/measure/deconvolve_quotient.h"
#include "ops/signal/spectra.h"
#include "tensor/convert.h"

enum { MOST_STEPS = 200, LEAST_PADDING = 32 };
enum { OBSERVED, SOLUTION, RESIDUAL, DIRECTION, PRODUCT, VECTORS };

/* The preconditioner is the inverse under this high floor. With a low one it would amplify the cut,
 * and take hundreds of steps to undo that. */
static const double GENTLE_FLOOR = 1e-2;

/* Residuals, as shares of the first: one that shows the quotient to be near, and the least. */
static const double NEAR_ENOUGH = 1e-5;
static const double LEAST_RESIDUAL = 1e-10;

typedef enum { BLUR, BLUR_BACK, QUOTIENT, PRECONDITION } weighting;

typedef struct {
    dtype type; /* double */
    size_t rank, parts;
    size_t shape[MAX_RANK], taps[MAX_RANK], sizes[MAX_RANK]; /* of y, of x and of the transforms */
    size_t reals, padded_reals, bin_count;
    double floor; /* ε, where the greatest |X|² is 1 */
    fftk_plan *forward, *inverse;
    double *vectors[VECTORS], *padded;
    double complex *bins, *kernel;
    void *work;
} solver;

static size_t product_of(const size_t *lengths, size_t count) {
    size_t product = 1;
    for (size_t i = 0; i < count; i++) {
        product = size_mul(product, lengths[i]);
    }
    return product;
}

/* Where an element of a tensor of that shape lies among the padded reals. A centred one has its
 * middle at 0. */
static size_t padded_place(const solver *self, const size_t *shape, size_t element,
                           bool is_centred) {
    size_t place = 0;
    size_t stride = self->parts;
    for (size_t axis = self->rank; axis-- > 0; element /= shape[axis]) {
        const size_t size = self->sizes[axis];
        const size_t middle = is_centred ? (shape[axis] - 1) / 2 : 0;
        place += (element % shape[axis] + size - middle) % size * stride;
        stride *= size;
    }
    return place;
}

static double power_of(double complex bin) {
    return creal(bin) * creal(bin) + cimag(bin) * cimag(bin);
}

static void weigh(const solver *self, weighting how) {
    const double floor = how == QUOTIENT ? self->floor : fmax(self->floor, GENTLE_FLOOR);
    double *bins = (double *)self->bins;
    for (size_t i = 0; i < self->bin_count; i++) {
        const double complex x = self->kernel[i];
        const double gain = how == BLUR || how == BLUR_BACK ? 1 : 1 / (power_of(x) + floor);
        const double re = how == PRECONDITION ? gain : gain * creal(x);
        const double im = how == PRECONDITION ? 0 : (how == BLUR ? gain : -gain) * cimag(x);
        const double own = bins[2 * i];
        bins[2 * i] = own * re - bins[2 * i + 1] * im;
        bins[2 * i + 1] = own * im + bins[2 * i + 1] * re;
    }
}

/* `to` may be `from`. The transforms cannot fail with their work given. */
static void filter(const solver *self, double *to, const double *from, weighting how) {
    const size_t row = self->shape[self->rank - 1] * self->parts;
    memset(self->padded, 0, self->padded_reals * sizeof *from);
    for (size_t at = 0; at < self->reals; at += row) {
        memcpy(self->padded + padded_place(self, self->shape, at / self->parts, false), from + at,
               row * sizeof *from);
    }
    (void)fftk_execute(self->forward, self->padded, self->bins, self->work);
    weigh(self, how);
    (void)fftk_execute(self->inverse, self->bins, self->padded, self->work);
    for (size_t at = 0; at < self->reals; at += row) {
        memcpy(to + at, self->padded + padded_place(self, self->shape, at / self->parts, false),
               row * sizeof *to);
    }
}

static double dot(const solver *self, const double *a, const double *b) {
    double sum = 0;
    for (size_t i = 0; i < self->reals; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/* to = a + weight·b */
static void combine(const solver *self, double *to, const double *a, double weight,
                    const double *b) {
    for (size_t i = 0; i < self->reals; i++) {
        to[i] = a[i] + weight * b[i];
    }
}

/* Sets the residual of the solution, and the first direction. Gives their product. */
static double start(const solver *self) {
    double *const *v = self->vectors;
    filter(self, v[RESIDUAL], v[SOLUTION], BLUR);
    combine(self, v[RESIDUAL], v[OBSERVED], -1, v[RESIDUAL]);
    filter(self, v[RESIDUAL], v[RESIDUAL], BLUR_BACK);
    combine(self, v[RESIDUAL], v[RESIDUAL], -self->floor, v[SOLUTION]);
    filter(self, v[DIRECTION], v[RESIDUAL], PRECONDITION);
    return dot(self, v[RESIDUAL], v[DIRECTION]);
}

static void solve(const solver *self) {
    double *const *v = self->vectors;
    const double energy = dot(self, v[OBSERVED], v[OBSERVED]);
    const double enough = fmin(fmax(10 * self->floor, LEAST_RESIDUAL), NEAR_ENOUGH);
    filter(self, v[SOLUTION], v[OBSERVED], QUOTIENT);
    double residual = start(self);
    if (residual > NEAR_ENOUGH * NEAR_ENOUGH * energy) {
        memset(v[SOLUTION], 0, self->reals * sizeof(double));
        residual = start(self);
    }
    for (int step = 0; step < MOST_STEPS && residual > enough * enough * energy; step++) {
        filter(self, v[PRODUCT], v[DIRECTION], BLUR);
        filter(self, v[PRODUCT], v[PRODUCT], BLUR_BACK);
        combine(self, v[PRODUCT], v[PRODUCT], self->floor, v[DIRECTION]);
        const double stride = residual / dot(self, v[DIRECTION], v[PRODUCT]);
        combine(self, v[SOLUTION], v[SOLUTION], stride, v[DIRECTION]);
        combine(self, v[RESIDUAL], v[RESIDUAL], -stride, v[PRODUCT]);
        filter(self, v[PRODUCT], v[RESIDUAL], PRECONDITION);
        const double next = dot(self, v[RESIDUAL], v[PRODUCT]);
        combine(self, v[DIRECTION], v[PRODUCT], next / residual, v[DIRECTION]);
        residual = next;
    }
}

/* Brings the peak to about 1, and gives the exponent of that. */
static int normalise(const solver *self, double *values, size_t count) {
    const int exponent = scaling_exponent(scaling_peak(self->type, values, count), 0, 0, 0);
    scaling_apply(self->type, values, values, count, -exponent);
    return exponent;
}

/* The kernel is the spectrum of one item of the stimulus, over *gain times 2^*exponent. */
static bool take_kernel(const solver *self, stream *stimulus, size_t item, double *gain,
                        int *exponent) {
    const size_t count = product_of(self->taps, self->rank);
    double *taps = (double *)self->bins;
    if (!stream_read_at(stimulus, self->type, taps, item * count, count)) {
        return false;
    }
    *exponent = normalise(self, taps, count);
    memset(self->padded, 0, self->padded_reals * sizeof *taps);
    for (size_t i = 0; i < count; i++) {
        memcpy(self->padded + padded_place(self, self->taps, i, true), taps + i * self->parts,
               self->parts * sizeof *taps);
    }
    (void)fftk_execute(self->forward, self->padded, self->kernel, self->work);
    double power = 0;
    for (size_t i = 0; i < self->bin_count; i++) {
        power = fmax(power, power_of(self->kernel[i]));
    }
    *gain = sqrt(power);
    for (size_t i = 0; power > 0 && i < self->bin_count; i++) {
        self->kernel[i] /= *gain;
    }
    return power > 0 || stream_fail(stimulus, "the stimulus is silent");
}

static bool solve_each(const solver *self, const pair *both, char *results) {
    stream *response = both->inputs[RESPONSE];
    const dtype type = pair_type(both);
    const size_t count = self->reals / self->parts;
    const size_t kernels = quotient_count(&both->inputs[STIMULUS]->layout, self->rank);
    double *solution = self->vectors[SOLUTION];
    double gain = 1;
    int of_kernel = 0;
    for (size_t item = 0; item < quotient_count(&response->layout, self->rank); item++) {
        if ((item < kernels &&
             !take_kernel(self, both->inputs[STIMULUS], item, &gain, &of_kernel)) ||
            !stream_read_at(response, self->type, self->vectors[OBSERVED], item * count, count)) {
            return false;
        }
        const int exponent = normalise(self, self->vectors[OBSERVED], count) - of_kernel;
        solve(self);
        for (size_t i = 0; i < self->reals; i++) {
            solution[i] /= gain;
        }
        char *result = results + item * count * dtype_size(type);
        convert(type, result, self->type, solution, count, NULL);
        if (!headroom_restore(type, result, count, exponent, response->limits->report)) {
            return false;
        }
    }
    return true;
}

static bool equip(solver *self, const resources *limits) {
    fftk_spec spec = {.kind = self->type.is_complex ? FFTK_C2C : FFTK_R2C,
                      .precision = FFTK_DOUBLE,
                      .rank = self->rank,
                      .shape = self->sizes,
                      .threads = limits->threads};
    fftk_status status = fftk_plan_create(&spec, &self->forward);
    spec.kind = self->type.is_complex ? FFTK_C2C : FFTK_C2R;
    spec.direction = FFTK_INVERSE;
    status = status == FFTK_OK ? fftk_plan_create(&spec, &self->inverse) : status;
    if (status != FFTK_OK) {
        return report_fail(limits->report, "%s", fftk_strerror(status));
    }
    self->work = memory_allocate(
        size_max(size_max(fftk_work_size(self->forward), fftk_work_size(self->inverse)), 1));
    self->padded = memory_allocate(self->padded_reals * sizeof(double));
    self->bins = memory_allocate(self->bin_count * sizeof *self->bins);
    self->kernel = memory_allocate(self->bin_count * sizeof *self->kernel);
    bool well =
        self->work != NULL && self->padded != NULL && self->bins != NULL && self->kernel != NULL;
    for (size_t i = 0; well && i < VECTORS; i++) {
        self->vectors[i] = memory_allocate(self->reals * sizeof(double));
        well = self->vectors[i] != NULL;
    }
    return well || report_no_memory(limits->report);
}

static void release(solver *self) {
    fftk_plan_destroy(self->forward);
    fftk_plan_destroy(self->inverse);
    for (size_t i = 0; i < VECTORS; i++) {
        free(self->vectors[i]);
    }
    free(self->padded);
    free(self->bins);
    free(self->kernel);
    free(self->work);
}

static solver solver_for(const pair *both, size_t axes, double floor_db) {
    const bool is_complex = pair_type(both).is_complex;
    const size_t outside = both->inputs[RESPONSE]->layout.rank - axes;
    solver self = {.type = dtype_working(FFTK_DOUBLE, is_complex),
                   .rank = axes,
                   .parts = is_complex ? 2 : 1,
                   .floor = fmax(pow(10, -floor_db / 10), 1e-30)};
    for (size_t axis = 0; axis < axes; axis++) {
        self.shape[axis] = both->inputs[RESPONSE]->layout.shape[outside + axis];
        self.taps[axis] = both->inputs[STIMULUS]->layout.shape[outside + axis];
        self.sizes[axis] = spectrum_good_size(
            size_add(self.shape[axis], size_max(self.taps[axis], LEAST_PADDING)));
    }
    const size_t last = self.sizes[axes - 1];
    self.reals = size_mul(product_of(self.shape, axes), self.parts);
    self.padded_reals = size_mul(product_of(self.sizes, axes), self.parts);
    self.bin_count = size_mul(product_of(self.sizes, axes - 1), is_complex ? last : last / 2 + 1);
    return self;
}

bool undo_same(const pair *both, size_t axes, double floor_db) {
    enum { PADDED_BUFFERS = 5 }; /* with the work and the tables of the transforms */
    stream *response = both->inputs[RESPONSE];
    if (!stream_reorder(response, ORDER_C) || !stream_make_seekable(response) ||
        !stream_make_seekable(both->inputs[STIMULUS])) {
        return false;
    }
    solver self = solver_for(both, axes, floor_db);
    layout result = response->layout;
    result.type = pair_type(both);
    const size_t reals =
        size_add(size_mul(self.reals, VECTORS), size_mul(self.padded_reals, PADDED_BUFFERS));
    if (!budget_require(response->limits,
                        size_add(size_mul(reals, sizeof(double)), layout_bytes(&result)),
                        "%s: --mode same", response->name)) {
        return false;
    }
    char *results = memory_allocate(layout_bytes(&result));
    const bool well = (results != NULL || report_no_memory(response->limits->report)) &&
                      equip(&self, response->limits) && solve_each(&self, both, results);
    release(&self);
    if (!well) {
        free(results);
    }
    return well && stream_show_memory(response, results, &result);
}
