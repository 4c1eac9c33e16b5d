#include "jobs/analysis/convolve.h"

static bool along_time_only(const convolve_options *options, const source *a, const source *b) {
    const size_t rank_a = source_describe(a)->layout.rank;
    const size_t rank_b = source_describe(b)->layout.rank;
    const ptrdiff_t last = (ptrdiff_t)(rank_a > rank_b ? rank_a : rank_b) - 1;
    return rank_a > 0 && rank_b > 0 &&
           (options->axis_count == 0 ||
            (options->axis_count == 1 && (options->axes[0] == -1 || options->axes[0] == last)));
}

static bool check_not_empty(const convolution *shapes, const size_t *shape, const source *input,
                            report *problems) {
    for (size_t axis = 0; axis < shapes->rank; axis++) {
        if (shapes->convolved[axis] && shape[axis] == 0) {
            return report_fail(problems, "%s: the input is empty", source_describe(input)->name);
        }
    }
    return true;
}

bool convolve_run(source *a, source *b, const convolve_options *options,
                  const destination *target) {
    const resources *limits = source_limits(a);
    const layout *of_a = &source_describe(a)->layout;
    const layout *of_b = &source_describe(b)->layout;
    const bool streams = along_time_only(options, a, b);
    const bool time_outermost = of_a->rank == 1 || of_a->order == ORDER_F;
    if (!source_settle(b) ||
        !(layout_is_known(of_a) || (streams && time_outermost) || source_settle(a))) {
        return false;
    }
    convolve_task task = {
        .a = a,
        .b = b,
        .shapes = {.mode = options->mode, .correlate = options->correlate},
        .type = dtype_working(options->precision, of_a->type.is_complex || of_b->type.is_complex),
        .target = target,
    };
    bool fits = streams;
    if (!convolution_line_up(&task.shapes, of_a, of_b, options->axes, options->axis_count,
                             limits->report) ||
        !check_not_empty(&task.shapes, task.shapes.a, a, limits->report) ||
        !check_not_empty(&task.shapes, task.shapes.b, b, limits->report) ||
        (streams && !convolve_by_blocks(&task, &fits))) {
        return false;
    }
    if (fits || !source_learn_shape(a)) {
        return fits;
    }
    if (streams) {
        task.shapes.a[task.shapes.rank - 1] = of_a->shape[of_a->rank - 1];
    }
    return convolve_by_spectra(&task);
}
