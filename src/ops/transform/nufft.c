/* nufft and inufft. */

#include "data/store.h"
#include "ops/inputs.h"
#include "ops/transform/nonuniform.h"

enum { MOST_DIMENSIONS = 3 };

/* A single-precision result can be this good if it is computed in double. */
static const double LEAST_ROUNDED = 1e-7;

typedef struct {
    bool adjoint;
    length_list size;
    size_t iterations;
    double tolerance;
    fftk_point_unit unit;
} nufft_options;

static const choice units[] = {
    {"radians", FFTK_RADIANS}, {"cycles", FFTK_CYCLES}, {"bins", FFTK_BINS}, {NULL, 0}};

static const option_row rows[] = {
    {FLAG("adjoint", nufft_options, adjoint, "go from values at the points to a grid")},
    {VALUE("size", "LIST", VALUE_LENGTHS, nufft_options, size,
           "the modes along each axis of the grid to make"),
     .letters = "ns"},
    {POSITIVE("iterations", "N", VALUE_COUNT, nufft_options, iterations,
              "the most steps of the fit (30)")},
    {POSITIVE("tolerance", "E", VALUE_NUMBER, nufft_options, tolerance,
              "the relative error (1e-5, or 1e-12 in double)")},
    {CHOICE("point-unit", units, nufft_options, unit, "what the points count (radians)")},
};
static const option_set option_rows = OPTION_SET(rows, nufft_options, .iterations = 30);

static bool read_points(const stream *points, fftk_nufft_spec *spec) {
    const layout *given = &points->layout;
    if (given->rank == 1 ||
        (given->rank == 2 && given->shape[0] >= 1 && given->shape[0] <= MOST_DIMENSIONS)) {
        spec->rank = given->rank == 1 ? 1 : given->shape[0];
        spec->point_count = given->shape[given->rank - 1];
        return true;
    }
    const bool is_turned = given->rank == 2 && given->shape[1] <= MOST_DIMENSIONS;
    return stream_fail(points,
                       "points are (M,), or (d, M) with d up to 3, and not %s; see 'fftk %s'",
                       layout_shape_text(given).text, is_turned ? "transpose" : "reshape");
}

static bool find_modes(const stream *grid, const stream *points, size_t rank, size_t *shape) {
    const layout *given = &grid->layout;
    for (size_t axis = 0; axis < rank; axis++) {
        shape[axis] = given->rank >= rank ? given->shape[given->rank - rank + axis] : 0;
        if (shape[axis] == 0) {
            return stream_fail(grid, "its shape is %s, but the points of %s need a %zu-D grid",
                               layout_shape_text(given).text, points->name, rank);
        }
    }
    return true;
}

static bool take_size(const invocation *call, const stream *values, const stream *points,
                      const fftk_nufft_spec *spec, size_t *shape) {
    const length_list *size = &((const nufft_options *)call->options)->size;
    const layout *given = &values->layout;
    if (given->rank == 0 || given->shape[given->rank - 1] != spec->point_count) {
        return stream_fail(values,
                           "its shape is %s, but the last axis must match the %zu points of %s",
                           layout_shape_text(given).text, spec->point_count, points->name);
    }
    if (size->count != spec->rank) {
        return stream_fail(points, "its points are %zu-D, so --size needs as many lengths, not %zu",
                           spec->rank, size->count);
    }
    for (size_t axis = 0; axis < spec->rank; axis++) {
        shape[axis] = size->values[axis];
        if (shape[axis] == 0 || shape[axis] == LENGTH_UNKNOWN) {
            return call_fail(call, "--size needs lengths of 1 or more");
        }
    }
    return given->rank - 1 + spec->rank <= MAX_RANK ||
           stream_fail(values, "the result would have over %d axes", MAX_RANK);
}

static bool choose_accuracy(const invocation *call, nonuniform_request *request) {
    const nufft_options *options = call->options;
    const bool is_single = request->precision == FFTK_SINGLE;
    const double least = is_single ? LEAST_ROUNDED : FFTK_NUFFT_LEAST_DOUBLE;
    const double tolerance = options->tolerance > 0 ? options->tolerance : is_single ? 1e-5 : 1e-12;
    if (tolerance < least || tolerance >= 1) {
        return call_fail(call, "--tolerance must be at least %g, and below 1%s", least,
                         is_single && tolerance < 1 ? "; --precision double allows less" : "");
    }
    const bool widens = is_single && tolerance < FFTK_NUFFT_LEAST_SINGLE;
    request->spec.precision = widens ? FFTK_DOUBLE : request->precision;
    request->spec.tolerance = widens ? tolerance / 4 : tolerance;
    return true;
}

static stream *open_nonuniform(invocation *call) {
    const nufft_options *options = call->options;
    const nonuniform_kind kind =
        options->adjoint ? NONUNIFORM_ADJOINT : *(const nonuniform_kind *)call->op->variant;
    if (kind == NONUNIFORM_FORWARD && !call_refuse(call, "size", "needs --adjoint")) {
        return NULL;
    }
    if (kind != NONUNIFORM_FORWARD && options->size.count == 0) {
        return call_failure(call, "%s needs --size, the modes along each axis, such as 256,256",
                            options->adjoint ? "--adjoint" : "inufft");
    }
    stream *input = call_input(call, 0);
    stream *points = input != NULL ? call_input(call, 1) : NULL;
    if (points == NULL || !stream_learn_shape(input) || !stream_learn_shape(points)) {
        return NULL;
    }
    size_t shape[MOST_DIMENSIONS];
    nonuniform_request request = {
        .kind = kind,
        .spec = {.shape = shape, .point_unit = options->unit, .threads = call->limits.threads},
        .precision = call_precision(call, input, NULL),
        .iterations = options->iterations,
        .warns_of_residual = !given(call, &options->iterations)};
    return read_points(points, &request.spec) &&
                   (kind == NONUNIFORM_FORWARD
                        ? find_modes(input, points, request.spec.rank, shape)
                        : take_size(call, input, points, &request.spec, shape)) &&
                   choose_accuracy(call, &request) && stream_nonuniform(input, points, &request)
               ? input
               : NULL;
}

const op nufft_op = {
    .name = "nufft",
    .summary = "Fourier transform at any points, or its adjoint",
    .description =
        "Sums grid[k] exp(-i k.x) at each point x, where k runs from -floor(N/2) up along\n"
        "an axis of N modes. POINTS is (M,), or (d, M) for the last d axes, up to 3. With\n"
        "--adjoint the first input holds M values, and grid[k] sums value exp(+i k.x).",
    .examples = EXAMPLES("fftk nufft image.npy spokes.npy -o samples.npy",
                         "fftk nufft samples.npy spokes.npy --adjoint --size 64,64 -o blurred.npy"),
    .operands = {"GRID", "POINTS"},
    .writes = WRITES_TENSOR,
    .options = &option_rows,
    .own = "adjoint size tolerance point-unit",
    .shared = SHARED(PRECISION_OPTION),
    .variant = &(const nonuniform_kind){NONUNIFORM_FORWARD},
    .open = open_nonuniform,
};

const op inufft_op = {
    .name = "inufft",
    .summary = "the grid that fits values at any points best",
    .description =
        "Undoes nufft by least squares, in steps of conjugate gradients. It stops sooner\n"
        "once the residual is within --tolerance. POINTS is as for nufft.",
    .examples = EXAMPLES("fftk nufft image.npy spokes.npy -o samples.npy",
                         "fftk inufft samples.npy spokes.npy --size 64,64 -o back.npy"),
    .operands = {"VALUES", "POINTS"},
    .writes = WRITES_TENSOR,
    .options = &option_rows,
    .own = "size iterations tolerance point-unit",
    .shared = SHARED(PRECISION_OPTION),
    .variant = &(const nonuniform_kind){NONUNIFORM_INVERSE},
    .open = open_nonuniform,
};
