#include "ops/transform/resolve.h"

#include "base/checked.h"
#include "data/store.h"
#include "ops/transform/axis_transform.h"

static bool check_counts(const invocation *call, size_t taken) {
    const transform_options *options = call->options;
    const size_t listed = options->axes.count;
    if (listed != 0 && options->ndim != 0) {
        return call_fail(call, "--axes and --ndim both choose the axes; give one of them");
    }
    if (taken != 0 && listed != 0 && listed != taken) {
        return call_fail(call, "%s takes %zu %s, but --axes has %zu; the n forms take any",
                         call->op->name, taken, axes_word(taken), listed);
    }
    const size_t count = size_max(taken, size_max(listed, options->ndim));
    return count == 0 || options->sizes.count == 0 || options->sizes.count == count ||
           call_fail(call, "--size needs one length for each axis: it has %zu for %zu %s",
                     options->sizes.count, count, axes_word(count));
}

bool resolve_axes(const invocation *call, const stream *input, axis_set *axes) {
    const transform_options *options = call->options;
    const size_t taken = ((const transform_variant *)call->op->variant)->axes_taken;
    const size_t rank = input->layout.rank;
    if (!check_counts(call, taken)) {
        return false;
    }
    if (rank == 0) {
        return stream_fail(input, "a single number has no axis to transform");
    }
    if (options->axes.count != 0) {
        return list_axes(&options->axes, input, axes);
    }
    const size_t count = size_max(taken, size_max(options->ndim, options->sizes.count));
    if (count > rank) {
        const char *option = options->ndim != 0 ? "--ndim" : "--size";
        return stream_fail(input, "%s needs %zu axes, but the input has %zu",
                           taken != 0 ? call->op->name : option, count, rank);
    }
    *axes = last_axes(count == 0 ? rank : count, rank);
    return true;
}

bool resolve_idle_axes(const axis_set *axes, stream *input, operation *asked) {
    const layout *tensor = &input->layout;
    for (size_t i = 0; i < axes->count; i++) {
        if (tensor->shape[axes->values[i]] == LENGTH_UNKNOWN && !stream_settle(input)) {
            return false;
        }
    }
    asked->rank = tensor->rank;
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        asked->axes[axis] = operation_idle_axis(tensor->shape[axis]);
    }
    return true;
}

/* The length of the real result that a half spectrum has by default. */
static bool choose_real_length(const invocation *call, size_t bins, axis_transform *along) {
    const like_info *like = &call->like;
    const size_t recorded = axis_transform_recorded_size(along);
    along->size = like->name != NULL                          ? like->length
                  : recorded != 0 && recorded / 2 + 1 == bins ? recorded
                                                              : size_mul(2, bins - 1);
    const bool is_sized = ((const transform_options *)call->options)->sizes.count != 0;
    if (!is_sized && along->size / 2 + 1 != bins) {
        return stream_fail(along->input,
                           "it has %zu bins, but the %zu samples of --like %s make %zu; "
                           "give --size to pad or cut them",
                           bins, along->size, like->name, along->size / 2 + 1);
    }
    return along->size != 0 ||
           stream_fail(along->input, "the result would have length 0; give --size");
}

/* `size` is LENGTH_UNKNOWN for the default. */
static bool choose_size(const invocation *call, size_t size, axis_transform *along) {
    const size_t length = along->input->layout.shape[along->axis];
    if (length == 0) {
        return stream_fail(along->input, "axis %zu is empty, so it has no transform", along->axis);
    }
    if (size == 0) {
        return call_fail(call, "--size 0: a transform needs a length of 1 or more");
    }
    if (size == LENGTH_UNKNOWN && along->kind == FFTK_C2R) {
        return choose_real_length(call, length, along);
    }
    along->size = size == LENGTH_UNKNOWN ? length : size;
    return along->kind != FFTK_DCT1 || along->size > 1 ||
           stream_fail(along->input, "--type 1 needs a length of 2 or more along axis %zu",
                       along->axis);
}

bool resolve_transform(const invocation *call, stream *input, fftk_precision precision,
                       operation *asked, tensor_labels *labels) {
    const transform_variant *variant = call->op->variant;
    const transform_options *options = call->options;
    const bool is_cosine = kind_is_real_to_real(variant->kind);
    const bool is_inverse = variant->direction == FFTK_INVERSE;
    if (variant->kind == FFTK_R2C && input->layout.type.is_complex) {
        return stream_fail(input,
                           "%s takes real input, but this is complex (%s); use fft or ifft, "
                           "or first cast --part real",
                           call->op->name, dtype_name(input->layout.type));
    }
    *asked = (operation){
        .kind = is_cosine
                    ? (fftk_kind)(variant->kind - kind_type(variant->kind) + options->cosine_type)
                    : variant->kind,
        .direction = variant->direction,
        .norm = options->norm,
        .type = dtype_working(precision, !is_cosine || input->layout.type.is_complex)};
    axis_set axes;
    if (!resolve_axes(call, input, &axes) || !resolve_idle_axes(&axes, input, asked)) {
        return false;
    }
    *labels = input->labels;
    asked->halved = axes.values[axes.count - 1];
    for (size_t i = 0; i < axes.count; i++) {
        const size_t axis = axes.values[i];
        const size_t size = options->sizes.count == 0 ? LENGTH_UNKNOWN : options->sizes.values[i];
        axis_transform along = {
            .input = input,
            .axis = axis,
            .kind = is_cosine || axis == asked->halved ? asked->kind : FFTK_C2C,
            .direction = asked->direction,
            .takes_centred = options->centered || (options->shift && is_inverse),
            .makes_centred = options->centered || (options->shift && !is_inverse)};
        if (!choose_size(call, size, &along) ||
            !axis_transform_check(&along, call->op->name, asked->kind == FFTK_C2C && is_inverse) ||
            !axis_transform_label(&along, &labels->axes[axis])) {
            return false;
        }
        asked->axes[axis] = axis_transform_steps(&along);
    }
    return true;
}
