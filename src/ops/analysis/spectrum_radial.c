/* spectrum --radial: the power of an image or a volume, summed in rings of frequency. */
#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/budget.h"
#include "base/checked.h"
#include "data/axes.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/analysis/spectrum.h"
#include "ops/inputs.h"
#include "ops/table.h"

typedef struct {
    stream *input;
    axis_set axes;
    double steps[MAX_RANK]; /* between the bins of an axis; 0 for one that is not summed */
    double width;           /* of a ring */
    const char *unit;       /* of the frequencies, or NULL */
    size_t rings, signals;
} rings;

static bool measure_rings(rings *all) {
    const stream *input = all->input;
    double corner = 0;
    all->signals = layout_elements(&input->layout);
    for (size_t i = 0; i < all->axes.count; i++) {
        const size_t axis = all->axes.values[i];
        const size_t length = input->layout.shape[axis];
        const size_t highest = length / 2;
        const axis_label *along = &input->labels.axes[axis];
        axis_label bins = {0};
        if (!axis_of_frequency(input->limits, along, length, &bins)) {
            return false;
        }
        if (along->values != NULL || (i > 0 && strcmp(all->unit != NULL ? all->unit : "",
                                                      bins.unit != NULL ? bins.unit : "") != 0)) {
            return stream_fail(input, "--radial needs evenly spaced axes of one unit; see --axes");
        }
        all->unit = bins.unit;
        all->steps[axis] = bins.per != 0 ? fabs(bins.span / bins.per) : 1 / (double)length;
        all->width = length > 1 ? fmax(all->width, all->steps[axis]) : all->width;
        corner = hypot(corner, (double)highest * all->steps[axis]);
        all->signals /= length;
    }
    all->width = all->width > 0 ? all->width : 1;
    all->rings = (size_t)fmin(round(corner / all->width), 0x1p50) + 1;
    return true;
}

static bool transform(const rings *all, double *bins) {
    const stream *input = all->input;
    const fftk_spec spec = {.kind = FFTK_C2C,
                            .precision = FFTK_DOUBLE,
                            .direction = FFTK_FORWARD,
                            .norm = FFTK_NORM_FORWARD,
                            .rank = input->layout.rank,
                            .shape = input->layout.shape,
                            .axis_count = all->axes.count,
                            .axes = all->axes.values,
                            .threads = input->limits->threads};
    fftk_plan *plan = NULL;
    const bool well = fftk_plan_create(&spec, &plan) == FFTK_OK &&
                      fftk_execute(plan, bins, bins, NULL) == FFTK_OK;
    fftk_plan_destroy(plan);
    return well || report_no_memory(input->limits->report);
}

static void add_powers(const rings *all, const double *bins, double *powers) {
    const layout *tensor = &all->input->layout;
    const size_t count = layout_elements(tensor);
    size_t places[MAX_RANK] = {0};
    for (size_t i = 0; i < count; i++) {
        double square = 0;
        size_t signal = 0;
        for (size_t axis = 0; axis < tensor->rank; axis++) {
            const size_t length = tensor->shape[axis];
            const double radius = (double)size_min(places[axis], length - places[axis]) *
                                  all->steps[axis] / all->width;
            square += radius * radius;
            signal = all->steps[axis] == 0 ? signal * length + places[axis] : signal;
        }
        const size_t ring = size_min((size_t)(sqrt(square) + 0.5), all->rings - 1);
        powers[signal * all->rings + ring] +=
            bins[2 * i] * bins[2 * i] + bins[2 * i + 1] * bins[2 * i + 1];
        for (size_t axis = tensor->rank; axis-- > 0 && ++places[axis] == tensor->shape[axis];) {
            places[axis] = 0;
        }
    }
}

static stream *tabulate(const rings *all, bool db, double *values) {
    const stream *input = all->input;
    const size_t columns = all->signals + 1;
    for (size_t i = 0; i < columns * all->rings; i++) {
        if (!isfinite(values[i])) {
            stream_record(input, "a NaN, an infinity or so large a value has no power to sum");
            return NULL;
        }
        values[i] = i < all->rings ? (double)i * all->width
                    : db           ? decibels(values[i], 0, 10)
                                   : values[i];
    }
    const stream shape = {.limits = input->limits, .layout = {.rank = 2, .shape = {all->signals}}};
    const char **units = (const char **)arena_allocate(input->limits, columns, sizeof *units);
    const char *const *names =
        table_names(&shape, (const char *[]){"frequency"}, 1, db ? "power_db" : "power");
    if (units == NULL || names == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < columns; i++) {
        units[i] = i == 0 ? all->unit : db ? "dB" : NULL;
    }
    return table_of(input, &(table_spec){columns, all->rings, names, units, true, NULL}, values);
}

stream *spectrum_radial(invocation *call) {
    const spectrum_options *options = call->options;
    read_request request = call_request(call, 0);
    request.select.takes_signals = false;
    if (call->input_count > 1) {
        return call_failure(call, "--radial takes one input; run on many with --out-dir");
    }
    if (!call_refuse(
            call,
            "scale smooth size hop window detrend average fmin fmax center-freq axis precision",
            "does not apply with --radial")) {
        return NULL;
    }
    stream *input = call_open(call, call->inputs[0], &request);
    if (input == NULL || !stream_learn_shape(input)) {
        return NULL;
    }
    const size_t count = layout_elements(&input->layout);
    if (count == 0 || (options->axes.count == 0 && input->layout.rank < 2)) {
        return call_failure(call, "%s: %s", input->name,
                            count == 0 ? "the input is empty"
                                       : "--radial needs two axes, or --axes");
    }
    rings all = {.input = input,
                 .axes =
                     options->axes.count > 0 ? (axis_set){0} : last_axes(2, input->layout.rank)};
    if ((options->axes.count > 0 && !list_axes(&options->axes, input, &all.axes)) ||
        !measure_rings(&all)) {
        return NULL;
    }
    const size_t cells = size_mul(all.signals + 1, all.rings);
    if (!budget_require(input->limits, size_mul(size_add(count, cells), 2 * sizeof(double)),
                        "%s: its radial spectrum", input->name)) {
        return NULL;
    }
    double *values = arena_allocate(input->limits, cells, sizeof *values);
    void *bins = NULL;
    const bool well = values != NULL && stream_reorder(input, ORDER_C) &&
                      stream_load(input, (dtype){SCALAR_FLOAT64, true}, &bins) &&
                      transform(&all, bins);
    if (well) {
        add_powers(&all, bins, values + all.rings);
    }
    free(bins);
    return well ? tabulate(&all, options->db, values) : NULL;
}
