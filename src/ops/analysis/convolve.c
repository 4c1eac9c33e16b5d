#include "ops/analysis/convolve.h"

#include "base/checked.h"
#include "data/axes.h"
#include "data/store.h"
#include "ops/old/deliver.h"

/* They are those of the input with more axes. */
static bool choose_axes(const convolve_options *options, const stream *a, const stream *b,
                        convolution *shapes, axis_set *axes) {
    const bool b_has_more = b->layout.rank > a->layout.rank;
    stream wider = *(b_has_more ? b : a);
    shapes->rank = wider.layout.rank = size_max(wider.layout.rank, 1);
    *axes = last_axes(1, shapes->rank);
    if (options->axis_count > 0 && !list_axes((axis_choice){options->axis_count, options->axes},
                                              &wider, a->limits->report, axes)) {
        return false;
    }
    for (size_t i = 0; i < axes->count; i++) {
        shapes->convolved[axes->values[i]] = true;
    }
    return true;
}

static bool check_not_empty(const convolution *shapes, const size_t *shape, const stream *input,
                            report *problems) {
    for (size_t axis = 0; axis < shapes->rank; axis++) {
        if (shapes->convolved[axis] && shape[axis] == 0) {
            return report_fail(problems, "%s: the input is empty", input->name);
        }
    }
    return true;
}

bool convolve_run(stream *a, stream *b, const convolve_options *options,
                  const destination *target) {
    const resources *limits = a->limits;
    const layout *of_a = &a->layout;
    const layout *of_b = &b->layout;
    convolution shapes = {.mode = options->mode, .correlate = options->correlate};
    axis_set axes;
    if (!choose_axes(options, a, b, &shapes, &axes)) {
        return false;
    }
    const bool streams =
        of_a->rank > 0 && of_b->rank > 0 && axes.count == 1 && shapes.convolved[shapes.rank - 1];
    const bool time_outermost = of_a->rank == 1 || of_a->order == ORDER_F;
    if (!stream_settle(b) ||
        !(layout_is_known(of_a) || (streams && time_outermost) || stream_settle(a))) {
        return false;
    }
    convolve_task task = {
        .a = a,
        .b = b,
        .shapes = shapes,
        .type = dtype_working(options->precision, of_a->type.is_complex || of_b->type.is_complex),
        .target = target,
    };
    bool fits = streams;
    if (!convolution_line_up(&task.shapes, of_a, of_b, limits->report) ||
        !check_not_empty(&task.shapes, task.shapes.a, a, limits->report) ||
        !check_not_empty(&task.shapes, task.shapes.b, b, limits->report) ||
        (streams && !convolve_by_blocks(&task, &fits))) {
        return false;
    }
    if (fits || !stream_learn_shape(a)) {
        return fits;
    }
    if (streams) {
        task.shapes.a[task.shapes.rank - 1] = of_a->shape[of_a->rank - 1];
    }
    return convolve_by_spectra(&task);
}
