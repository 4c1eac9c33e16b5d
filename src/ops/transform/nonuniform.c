#include "ops/transform/nonuniform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "base/memory.h"
#include "data/store.h"
#include "data/views/view.h"
#include "fft/estimate.h"
#include "ops/transform/least_squares.h"

/* A fit that has stopped with a greater residual is worth a word. */
static const double NOTABLE_RESIDUAL = 1e-3;

typedef struct {
    nonuniform_request request;
    size_t in_count, out_count; /* of an item */
    size_t items_done;          /* `out` has the last of them */
    double worst_residual;
    fftk_nufft_plan *plan;
    least_squares *solver;
    void *points, *in, *out, *work;
} batch;

static void release_batch(void *state) {
    batch *job = state;
    fftk_nufft_destroy(job->plan);
    least_squares_destroy(job->solver);
    free(job->points);
    free(job->in);
    free(job->out);
    free(job->work);
}

static double real_at(fftk_precision precision, const void *reals, size_t at) {
    return precision == FFTK_SINGLE ? ((const float *)reals)[at] : ((const double *)reals)[at];
}

/* The power of two that brings huge or tiny numbers near 1, so that nothing on the way overflows
 * or vanishes. It is 0 for all others. */
static int excess_exponent(fftk_precision precision, const void *reals, size_t count) {
    double greatest[2] = {0, 0};
    for (size_t i = 0; i < 2 * count; i += 2) {
        const double re = fabs(real_at(precision, reals, i));
        const double im = fabs(real_at(precision, reals, i + 1));
        greatest[0] = re > greatest[0] ? re : greatest[0];
        greatest[1] = im > greatest[1] ? im : greatest[1];
    }
    const double peak = fmax(greatest[0], greatest[1]);
    const int exponent = peak > 0 && isfinite(peak) ? ilogb(peak) : 0;
    return abs(exponent) > 30 ? exponent : 0;
}

static void scale_by_power(fftk_precision precision, void *reals, size_t count, int exponent) {
    for (size_t i = 0; exponent != 0 && i < 2 * count; i++) {
        if (precision == FFTK_SINGLE) {
            ((float *)reals)[i] = ldexpf(((float *)reals)[i], exponent);
        } else {
            ((double *)reals)[i] = ldexp(((double *)reals)[i], exponent);
        }
    }
}

static bool compute_item(stream *self, batch *job, size_t item) {
    const nonuniform_request *request = &job->request;
    const fftk_precision precision = request->spec.precision;
    if (job->in_count > 0 && !stream_read_at(self->inner, dtype_working(precision, true), job->in,
                                             item * job->in_count, job->in_count)) {
        return false;
    }
    const int exponent = excess_exponent(precision, job->in, job->in_count);
    scale_by_power(precision, job->in, job->in_count, -exponent);
    /* It cannot fail, since it is given its work. */
    (void)(request->kind == NONUNIFORM_FORWARD ? fftk_nufft_forward : fftk_nufft_adjoint)(
        job->plan, job->in, job->out, job->work);
    if (job->solver != NULL) {
        const double residual = least_squares_solve(job->solver, job->out, request->iterations);
        job->worst_residual = fmax(job->worst_residual, residual);
    }
    scale_by_power(precision, job->out, job->out_count, exponent);
    job->items_done = item + 1;
    return true;
}

static bool fetch_results(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    batch *job = self->state;
    const size_t size = dtype_size(self->layout.type);
    for (*got = 0; *got < count;) {
        const size_t item = (first + *got) / job->out_count;
        const size_t place = (first + *got) % job->out_count;
        const size_t taken = size_min(count - *got, job->out_count - place);
        if (job->items_done != item + 1 && !compute_item(self, job, item)) {
            return false;
        }
        void *to = (char *)elements + *got * size;
        if (job->request.precision == job->request.spec.precision) {
            memcpy(to, (const char *)job->out + place * size, taken * size);
        } else {
            for (size_t i = 0; i < 2 * taken; i++) {
                ((float *)to)[i] = (float)((const double *)job->out)[2 * place + i];
            }
        }
        *got += taken;
    }
    return true;
}

static bool finish_batch(stream *self) {
    const batch *job = self->state;
    if (job->request.warns_of_residual && job->worst_residual > NOTABLE_RESIDUAL) {
        report_warn(
            self->limits->report,
            "%s: the fit stopped with a residual of %.2g; --iterations allows more than %zu "
            "steps",
            self->name, job->worst_residual, job->request.iterations);
    }
    return true;
}

/* Complex points are real ones from a format that has no others, such as BART's. */
static bool load_points(stream *points, fftk_nufft_spec *spec, void **loaded) {
    const size_t parts = points->layout.type.is_complex ? 2 : 1;
    const size_t bytes = dtype_size(dtype_working(spec->point_precision, false));
    if (!stream_reorder(points, ORDER_C) ||
        !stream_load(points, dtype_working(spec->point_precision, parts == 2), loaded)) {
        return false;
    }
    for (size_t i = 0; i < spec->rank * spec->point_count; i++) {
        const double x = real_at(spec->point_precision, *loaded, parts * i);
        if (!isfinite(x)) {
            return stream_fail(points, "point %zu is %s, and points must be finite",
                               i % spec->point_count, isnan(x) ? "NaN" : "infinite");
        }
        if (parts == 2) {
            if (real_at(spec->point_precision, *loaded, 2 * i + 1) != 0) {
                return stream_fail(points, "points must be real: give a row for each axis");
            }
            memmove((char *)*loaded + i * bytes, (char *)*loaded + 2 * i * bytes, bytes);
        }
    }
    spec->points = *loaded;
    return true;
}

static bool plan_batch(stream *self, stream *points, batch *job) {
    fftk_nufft_spec spec = job->request.spec;
    spec.point_precision = dtype_precision(points->layout.type);
    const bool is_inverse = job->request.kind == NONUNIFORM_INVERSE;
    const size_t size = dtype_size(dtype_working(spec.precision, true));
    const size_t point_size =
        dtype_size(dtype_working(spec.point_precision, points->layout.type.is_complex));
    const size_t held = size_add(size_mul(layout_elements(&points->layout), point_size),
                                 size_mul(size_add(job->in_count, job->out_count), size));
    const size_t bytes = size_add(size_add(held, nufft_memory_estimate(&spec)),
                                  is_inverse ? least_squares_bytes(&spec) : 0);
    if (bytes == SIZE_MAX) {
        return stream_fail(self, "%s", fftk_strerror(FFTK_TOO_LARGE));
    }
    if (!budget_require(self->limits, bytes, "%s: the transform at %zu points", self->name,
                        spec.point_count) ||
        !load_points(points, &spec, &job->points)) {
        return false;
    }
    fftk_status status = is_inverse ? least_squares_create(&spec, &job->solver) : FFTK_OK;
    status = status == FFTK_OK ? fftk_nufft_create(&spec, &job->plan) : status;
    if (status != FFTK_OK) {
        return stream_fail(self, "%s", fftk_strerror(status));
    }
    job->in = memory_allocate(job->in_count * size);
    job->out = memory_allocate(job->out_count * size);
    job->work = memory_allocate(fftk_nufft_work_size(job->plan));
    return (job->in != NULL && job->out != NULL && job->work != NULL) ||
           report_no_memory(self->limits->report);
}

/* The batch keeps its labels, and the values take those of the points. */
static void describe_result(stream *self, const stream *points, const nonuniform_request *request) {
    const fftk_nufft_spec *spec = &request->spec;
    const bool is_forward = request->kind == NONUNIFORM_FORWARD;
    layout *result = &self->layout;
    result->type = dtype_working(request->precision, true);
    for (size_t axis = 0; axis < (is_forward ? spec->rank : 1); axis++) {
        self->labels.axes[--result->rank] = (axis_label){0};
    }
    if (is_forward) {
        self->labels.axes[result->rank] = points->labels.axes[points->layout.rank - 1];
        self->labels.axes[result->rank].units = NULL;
        result->shape[result->rank++] = spec->point_count;
    }
    for (size_t axis = 0; !is_forward && axis < spec->rank; axis++) {
        result->shape[result->rank++] = spec->shape[axis];
    }
}

bool stream_nonuniform(stream *self, stream *points, const nonuniform_request *request) {
    static const stream_methods methods = {
        .fetch = fetch_results, .finish = finish_batch, .release = release_batch};
    batch *job = stream_reorder(self, ORDER_C) ? stream_wrap(self, &methods, sizeof *job) : NULL;
    if (job == NULL || !stream_keep(self, points)) {
        return false;
    }
    size_t modes = 1;
    for (size_t axis = 0; axis < request->spec.rank; axis++) {
        modes = size_mul(modes, request->spec.shape[axis]);
    }
    const bool is_forward = request->kind == NONUNIFORM_FORWARD;
    *job = (batch){*request, .in_count = is_forward ? modes : request->spec.point_count,
                   .out_count = is_forward ? request->spec.point_count : modes};
    describe_result(self, points, request);
    self->access = ACCESS_IN_ORDER;
    if (layout_bytes(&self->layout) > PTRDIFF_MAX) {
        return stream_fail(self, "%s", fftk_strerror(FFTK_TOO_LARGE));
    }
    return plan_batch(self, points, job);
}
