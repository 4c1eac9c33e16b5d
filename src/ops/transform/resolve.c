#include "ops/transform/resolve.h"

#include "base/checked.h"
#include "data/store.h"

static bool check_counts(const transform_request *request, report *problems) {
    const size_t taken = request->axes_taken;
    const size_t listed = request->axes.count;
    if (listed != 0 && request->ndim != 0) {
        return report_fail(problems, "--axes and --ndim both choose the axes; give one of them");
    }
    if (taken != 0 && listed != 0 && listed != taken) {
        return report_fail(problems, "%s takes %zu %s, but --axes has %zu; the n forms take any",
                           request->name, taken, axes_word(taken), listed);
    }
    const size_t count = size_max(taken, size_max(listed, request->ndim));
    if (count != 0 && request->size_count != 0 && request->size_count != count) {
        return report_fail(problems, "--size needs one length for each axis: it has %zu for %zu %s",
                           request->size_count, count, axes_word(count));
    }
    return true;
}

static bool choose_axes(const transform_request *request, const stream *info, report *problems,
                        axis_set *axes) {
    const size_t rank = info->layout.rank;
    if (!check_counts(request, problems)) {
        return false;
    }
    if (rank == 0) {
        return report_fail(problems, "%s: a single number has no axis to transform", info->name);
    }
    if (request->axes.count != 0) {
        return list_axes(request->axes, info, problems, axes);
    }
    const size_t count =
        size_max(request->axes_taken, size_max(request->ndim, request->size_count));
    if (count > rank) {
        const char *option = request->ndim != 0 ? "--ndim" : "--size";
        return report_fail(problems, "%s: %s needs %zu axes, but the input has %zu", info->name,
                           request->axes_taken != 0 ? request->name : option, count, rank);
    }
    *axes = last_axes(count == 0 ? rank : count, rank);
    return true;
}

/* Makes every axis idle, once those in the set have their lengths. */
static bool start_operation(const axis_set *axes, stream *input, operation *asked) {
    const layout *given = &input->layout;
    for (size_t i = 0; i < axes->count; i++) {
        if (given->shape[axes->values[i]] == LENGTH_UNKNOWN && !stream_settle(input)) {
            return false;
        }
    }
    asked->rank = given->rank;
    for (size_t axis = 0; axis < given->rank; axis++) {
        asked->axes[axis] = operation_idle_axis(given->shape[axis]);
    }
    return true;
}

/* The length of the real result that a half spectrum has by default. */
static bool real_length(const transform_request *request, const stream *info, size_t bins,
                        report *problems, size_t *length) {
    *length = request->like_name != NULL ? request->like_length : size_mul(2, bins - 1);
    if (request->like_name != NULL && request->size_count == 0 && *length / 2 + 1 != bins) {
        return report_fail(problems,
                           "%s: it has %zu bins, but the %zu samples of --like %s make %zu; "
                           "give --size to pad or cut them",
                           info->name, bins, *length, request->like_name, *length / 2 + 1);
    }
    return *length != 0 ||
           report_fail(problems, "%s: the result would have length 0; give --size", info->name);
}

static operation_axis transformed_axis(const transform_request *request, size_t length, size_t size,
                                       bool is_halved) {
    const bool is_inverse = request->direction == FFTK_INVERSE;
    const size_t bins = is_halved ? size / 2 + 1 : size;
    const size_t taken = request->kind == FFTK_C2R ? bins : size;
    const size_t made = request->kind == FFTK_R2C ? bins : size;
    return (operation_axis){
        .before = request->centered || (request->shift && is_inverse)
                      ? placement_uncentre(length, taken)
                      : placement_resize(length, taken),
        .after = request->centered || (request->shift && !is_inverse)
                     ? placement_reversed(placement_uncentre(made, made))
                     : placement_resize(made, made),
        .transformed = true,
        .size = size,
    };
}

bool resolve_transform(const transform_request *request, stream *input, report *problems,
                       operation *asked) {
    if (request->kind == FFTK_R2C && input->layout.type.is_complex) {
        return report_fail(problems,
                           "%s: %s takes real input, but this is complex (%s); use fft or ifft, "
                           "or first cast --part real",
                           input->name, request->name, dtype_name(input->layout.type));
    }
    const bool is_complex = !kind_is_real_to_real(request->kind) || input->layout.type.is_complex;
    *asked = (operation){.kind = request->kind,
                         .direction = request->direction,
                         .norm = request->norm,
                         .type = dtype_working(request->precision, is_complex)};
    axis_set axes;
    if (!choose_axes(request, input, problems, &axes) || !start_operation(&axes, input, asked)) {
        return false;
    }
    for (size_t i = 0; i < axes.count; i++) {
        const size_t axis = axes.values[i];
        const size_t length = input->layout.shape[axis];
        const bool is_halved = kind_is_halved(request->kind) && i + 1 == axes.count;
        size_t size = request->size_count == 0 ? LENGTH_UNKNOWN : request->sizes[i];
        if (length == 0) {
            return report_fail(problems, "%s: axis %zu is empty, so it has no transform",
                               input->name, axis);
        }
        if (size == 0) {
            return report_fail(problems, "--size 0: a transform needs a length of 1 or more");
        }
        if (size == LENGTH_UNKNOWN) {
            size = length;
            if (is_halved && request->kind == FFTK_C2R &&
                !real_length(request, input, length, problems, &size)) {
                return false;
            }
        }
        if (request->kind == FFTK_DCT1 && size == 1) {
            return report_fail(problems, "%s: --type 1 needs a length of 2 or more along axis %zu",
                               input->name, axis);
        }
        asked->axes[axis] = transformed_axis(request, length, size, is_halved);
        asked->halved = axis;
    }
    return true;
}

bool resolve_shift(axis_choice chosen, bool inverse, stream *input, report *problems,
                   operation *asked) {
    axis_set axes = last_axes(input->layout.rank, input->layout.rank);
    *asked = (operation){.kind = FFTK_C2C, .type = input->layout.type};
    if ((chosen.count != 0 && !list_axes(chosen, input, problems, &axes)) ||
        !start_operation(&axes, input, asked)) {
        return false;
    }
    for (size_t i = 0; i < axes.count; i++) {
        operation_axis *axis = &asked->axes[axes.values[i]];
        const placement uncentre = placement_uncentre(axis->size, axis->size);
        axis->before = inverse ? uncentre : placement_reversed(uncentre);
    }
    return true;
}
