#include "ops/transform/least_squares.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "fft/estimate.h"

enum { AXES = 3, VECTORS = 4 };

struct least_squares {
    bool is_single;
    size_t real_bytes;
    size_t shape[AXES], doubled[AXES]; /* a lower rank has lengths of 1 in front */
    size_t modes, cells, points;
    double tolerance;
    fftk_plan *forward, *inverse;
    void *padded, *work;
    void *gains;     /* the convolution's spectrum, which is real, over the number of points */
    double *vectors; /* of the iteration */
};

static least_squares sizes_of(const fftk_nufft_spec *spec) {
    const bool is_single = spec->precision == FFTK_SINGLE;
    least_squares sizes = {is_single,
                           is_single ? sizeof(float) : sizeof(double),
                           .modes = 1,
                           .cells = 1,
                           .points = spec->point_count,
                           .tolerance = spec->tolerance};
    for (size_t axis = 0; axis < AXES; axis++) {
        const bool is_used = axis + spec->rank >= AXES;
        sizes.shape[axis] = is_used ? spec->shape[axis + spec->rank - AXES] : 1;
        sizes.doubled[axis] = is_used ? size_mul(2, sizes.shape[axis]) : 1;
        sizes.modes = size_mul(sizes.modes, sizes.shape[axis]);
        sizes.cells = size_mul(sizes.cells, sizes.doubled[axis]);
    }
    return sizes;
}

static fftk_spec convolution_spec(const least_squares *solver, const fftk_nufft_spec *spec,
                                  fftk_direction direction) {
    return (fftk_spec){.precision = spec->precision,
                       .direction = direction,
                       .rank = spec->rank,
                       .shape = solver->doubled + AXES - spec->rank,
                       .threads = spec->threads};
}

size_t least_squares_bytes(const fftk_nufft_spec *spec) {
    const least_squares sizes = sizes_of(spec);
    const fftk_spec convolution = convolution_spec(&sizes, spec, FFTK_FORWARD);
    fftk_nufft_spec wide = *spec;
    wide.shape = convolution.shape;
    const size_t each_point = 2 * sizes.real_bytes + spec->rank * sizeof(double);
    const size_t setting_up =
        size_add(nufft_memory_estimate(&wide), size_mul(sizes.points, each_point));
    const size_t solving = size_add(size_mul(sizes.modes, sizeof(double) * 2 * VECTORS),
                                    size_mul(2, plan_memory_estimate(&convolution)));
    return size_add(size_mul(sizes.cells, 3 * sizes.real_bytes), size_max(setting_up, solving));
}

static double get(bool is_single, const void *reals, size_t at) {
    return is_single ? ((const float *)reals)[at] : ((const double *)reals)[at];
}

static void put(bool is_single, void *reals, size_t at, double value) {
    if (is_single) {
        ((float *)reals)[at] = (float)value;
    } else {
        ((double *)reals)[at] = value;
    }
}

/* Twice the modes have twice the bins to a period. */
static void double_bins(const fftk_nufft_spec *spec, double *bins) {
    for (size_t i = 0; i < spec->rank * spec->point_count; i++) {
        const double x = get(spec->point_precision == FFTK_SINGLE, spec->points, i);
        const size_t axis = i / spec->point_count;
        const double period = (double)spec->shape[axis];
        bins[i] = 2 * (fabs(x) <= period ? x : fmod(x, period));
    }
}

static fftk_status spread_ones(const least_squares *solver, const fftk_nufft_spec *spec) {
    fftk_nufft_spec wide = *spec;
    wide.shape = solver->doubled + AXES - spec->rank;
    const bool has_bins = spec->point_unit == FFTK_BINS;
    double *bins = memory_allocate(has_bins ? spec->rank * solver->points * sizeof *bins : 0);
    void *ones = memory_allocate(2 * solver->points * solver->real_bytes);
    fftk_nufft_plan *plan = NULL;
    fftk_status status = FFTK_NO_MEMORY;
    if (bins != NULL && ones != NULL) {
        if (has_bins) {
            double_bins(spec, bins);
            wide.points = bins;
            wide.point_precision = FFTK_DOUBLE;
        }
        for (size_t i = 0; i < 2 * solver->points; i++) {
            put(solver->is_single, ones, i, i % 2 == 0);
        }
        status = fftk_nufft_create(&wide, &plan);
    }
    status = status == FFTK_OK ? fftk_nufft_adjoint(plan, ones, solver->padded, NULL) : status;
    fftk_nufft_destroy(plan);
    free(ones);
    free(bins);
    return status;
}

static fftk_status prepare(least_squares *solver, const fftk_nufft_spec *spec) {
    const fftk_spec forward = convolution_spec(solver, spec, FFTK_FORWARD);
    const fftk_spec inverse = convolution_spec(solver, spec, FFTK_INVERSE);
    solver->padded = memory_allocate(size_mul(solver->cells, 2 * solver->real_bytes));
    fftk_status status = solver->padded != NULL ? spread_ones(solver, spec) : FFTK_NO_MEMORY;
    status = status == FFTK_OK ? fftk_plan_create(&forward, &solver->forward) : status;
    status = status == FFTK_OK ? fftk_plan_create(&inverse, &solver->inverse) : status;
    if (status != FFTK_OK) {
        return status;
    }
    solver->work =
        memory_allocate(size_max(fftk_work_size(solver->forward), fftk_work_size(solver->inverse)));
    solver->gains = memory_allocate(solver->cells * solver->real_bytes);
    solver->vectors = memory_allocate(size_mul(solver->modes, sizeof(double) * 2 * VECTORS));
    if (solver->work == NULL || solver->gains == NULL || solver->vectors == NULL) {
        return FFTK_NO_MEMORY;
    }
    status = fftk_execute(solver->forward, solver->padded, solver->padded, solver->work);
    const double scale = 1 / (double)size_max(solver->points, 1);
    for (size_t i = 0; i < solver->cells; i++) {
        put(solver->is_single, solver->gains, i,
            get(solver->is_single, solver->padded, 2 * i) * scale);
    }
    return status;
}

fftk_status least_squares_create(const fftk_nufft_spec *spec, least_squares **made) {
    *made = malloc(sizeof **made);
    if (*made == NULL) {
        return FFTK_NO_MEMORY;
    }
    **made = sizes_of(spec);
    const fftk_status status = prepare(*made, spec);
    if (status != FFTK_OK) {
        least_squares_destroy(*made);
        *made = NULL;
    }
    return status;
}

void least_squares_destroy(least_squares *solver) {
    if (solver != NULL) {
        fftk_plan_destroy(solver->forward);
        fftk_plan_destroy(solver->inverse);
        free(solver->padded);
        free(solver->work);
        free(solver->gains);
        free(solver->vectors);
        free(solver);
    }
}

/* Where a row of modes starts among the padded reals: in the first corner, or in the last. */
static size_t padded_row(const least_squares *solver, size_t row, bool is_in_last) {
    size_t place[AXES] = {row / solver->shape[1], row % solver->shape[1], 0};
    size_t cell = 0;
    for (size_t axis = 0; axis < AXES; axis++) {
        place[axis] += is_in_last ? solver->doubled[axis] - solver->shape[axis] : 0;
        cell = cell * solver->doubled[axis] + place[axis];
    }
    return 2 * cell;
}

/* The kernel has its centre in the middle, so the result comes in the opposite corner. */
static void convolve(const least_squares *solver, const double *in, double *out) {
    const bool is_single = solver->is_single;
    const size_t length = 2 * solver->shape[AXES - 1];
    const size_t rows = solver->shape[0] * solver->shape[1];
    void *padded = memset(solver->padded, 0, 2 * solver->cells * solver->real_bytes);
    for (size_t row = 0; row < rows; row++) {
        const size_t start = padded_row(solver, row, false);
        for (size_t i = 0; i < length; i++) {
            put(is_single, padded, start + i, in[row * length + i]);
        }
    }
    /* These cannot fail, since they are given their work. */
    (void)fftk_execute(solver->forward, padded, padded, solver->work);
    for (size_t i = 0; is_single && i < solver->cells; i++) {
        const float gain = ((const float *)solver->gains)[i];
        ((float *)padded)[2 * i] *= gain;
        ((float *)padded)[2 * i + 1] *= gain;
    }
    for (size_t i = 0; !is_single && i < solver->cells; i++) {
        const double gain = ((const double *)solver->gains)[i];
        ((double *)padded)[2 * i] *= gain;
        ((double *)padded)[2 * i + 1] *= gain;
    }
    (void)fftk_execute(solver->inverse, padded, padded, solver->work);
    for (size_t row = 0; row < rows; row++) {
        const size_t start = padded_row(solver, row, true);
        for (size_t i = 0; i < length; i++) {
            out[row * length + i] = get(is_single, padded, start + i);
        }
    }
}

static double dot(const double *a, const double *b, size_t count) {
    double sums[2] = {0, 0};
    for (size_t i = 0; i < count; i += 2) {
        sums[0] += a[i] * b[i];
        sums[1] += a[i + 1] * b[i + 1];
    }
    return sums[0] + sums[1];
}

double least_squares_solve(const least_squares *solver, void *modes, size_t steps) {
    const size_t count = 2 * solver->modes;
    double *fit = solver->vectors;
    double *residual = fit + count;
    double *direction = residual + count;
    double *image = direction + count;
    for (size_t i = 0; i < count; i++) {
        fit[i] = 0;
        direction[i] = residual[i] = get(solver->is_single, modes, i);
    }
    const double first = dot(residual, residual, count);
    double left = first;
    double steepest = 0;
    for (size_t step = 0; step < steps && sqrt(left / first) > solver->tolerance / 8; step++) {
        convolve(solver, direction, image);
        const double curvature = dot(direction, image, count);
        const double gain = curvature / dot(direction, direction, count);
        steepest = fmax(steepest, gain);
        /* The matrix is known no better than this, and a step would follow its errors. */
        if (gain <= steepest * solver->tolerance / 64) {
            break;
        }
        const double stride = left / curvature;
        for (size_t i = 0; i < count; i++) {
            fit[i] += stride * direction[i];
            residual[i] -= stride * image[i];
        }
        const double before = left;
        left = dot(residual, residual, count);
        const double kept = left / before;
        for (size_t i = 0; i < count; i++) {
            direction[i] = residual[i] + kept * direction[i];
        }
    }
    const double scale = isfinite(first) ? 1 / (double)size_max(solver->points, 1) : NAN;
    for (size_t i = 0; i < count; i++) {
        put(solver->is_single, modes, i, fit[i] * scale);
    }
    return first == 0 ? 0 : sqrt(left / first);
}
