#include "ops/transform/operation.h"

#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "signal/scaling.h"

operation_axis operation_idle_axis(size_t length) {
    const placement stay = placement_resize(length, length);
    return (operation_axis){.before = stay, .after = stay, .size = length};
}

operation_axis operation_plain_axis(size_t size) {
    operation_axis axis = operation_idle_axis(size);
    axis.transformed = true;
    return axis;
}

operation_axis operation_halved_axis(fftk_kind kind, size_t size) {
    operation_axis axis = operation_plain_axis(size);
    *(kind == FFTK_R2C ? &axis.after : &axis.before) = placement_resize(size / 2 + 1, size / 2 + 1);
    return axis;
}

bool operation_axis_is_idle(const operation_axis *axis) {
    return !axis->transformed && placement_is_identity(&axis->before) &&
           placement_is_identity(&axis->after);
}

operation operation_adjoint(const operation *forward) {
    /* The direction flips and the scale stays, so its name changes. */
    static const fftk_norm norms[] = {[FFTK_NORM_BACKWARD] = FFTK_NORM_FORWARD,
                                      [FFTK_NORM_ORTHO] = FFTK_NORM_ORTHO,
                                      [FFTK_NORM_FORWARD] = FFTK_NORM_BACKWARD};
    operation backward = *forward;
    if (kind_is_halved(forward->kind)) {
        backward.kind = forward->kind == FFTK_R2C ? FFTK_C2R : FFTK_R2C;
    }
    backward.direction = forward->direction == FFTK_FORWARD ? FFTK_INVERSE : FFTK_FORWARD;
    backward.norm = norms[forward->norm];
    backward.adjoint = !forward->adjoint;
    for (size_t axis = 0; axis < forward->rank; axis++) {
        backward.axes[axis].before = placement_reversed(forward->axes[axis].after);
        backward.axes[axis].after = placement_reversed(forward->axes[axis].before);
    }
    return backward;
}

double operation_mirror_weight(const operation *whole) {
    if (!whole->adjoint || !kind_is_halved(whole->kind)) {
        return 1;
    }
    return whole->kind == FFTK_R2C ? 2 : 0.5;
}

fftk_kind operation_cosine_kind(const operation *whole) {
    const unsigned type = kind_type(whole->kind);
    if (whole->direction == FFTK_FORWARD || type == 1 || type == 4) {
        return whole->kind;
    }
    return (fftk_kind)(type == 2 ? whole->kind + 1 : whole->kind - 1);
}

end_weights operation_end_weights(const operation *whole, bool output, double gain) {
    const fftk_kind kind = operation_cosine_kind(whole);
    const double weight = output ? 1 / gain : gain;
    const bool first = kind == FFTK_DCT1 || kind == (output ? FFTK_DCT2 : FFTK_DCT3);
    const bool last = kind == FFTK_DCT1 || kind == (output ? FFTK_DST2 : FFTK_DST3);
    return (end_weights){first ? weight : 1, last ? weight : 1};
}

double operation_scale(const operation *whole, size_t axis) {
    const double period = (double)kind_period(whole->kind, whole->axes[axis].size);
    if (whole->norm == FFTK_NORM_ORTHO) {
        return 1 / sqrt(period);
    }
    const bool scales_forward = whole->norm == FFTK_NORM_FORWARD;
    return scales_forward == (whole->direction == FFTK_FORWARD) ? 1 / period : 1;
}

operation operation_part(const operation *whole, size_t first, size_t end) {
    operation part = *whole;
    part.rank = end - first;
    memcpy(part.axes, whole->axes + first, part.rank * sizeof *part.axes);
    if (whole->halved >= first && whole->halved < end) {
        part.halved -= first;
    } else {
        part.kind = kind_is_halved(whole->kind) ? FFTK_C2C : whole->kind;
        part.halved = 0;
    }
    return part;
}

operation operation_across(const operation *whole, size_t end, size_t width) {
    operation part = operation_part(whole, 0, end);
    if (width != 1) {
        part.axes[part.rank++] = operation_idle_axis(width);
    }
    return part;
}

bool operation_inner_may_lead(const operation *whole, size_t split) {
    return !kind_is_halved(whole->kind) || (whole->kind == FFTK_R2C) == (whole->halved >= split);
}

bool operation_is_idle(const operation *whole) {
    for (size_t axis = 0; axis < whole->rank; axis++) {
        if (!operation_axis_is_idle(&whole->axes[axis])) {
            return false;
        }
    }
    return true;
}

bool operation_transforms(const operation *whole) {
    for (size_t axis = 0; axis < whole->rank; axis++) {
        if (whole->axes[axis].transformed) {
            return true;
        }
    }
    return false;
}

dtype operation_input_type(const operation *whole) {
    return (dtype){whole->type.part, whole->type.is_complex && whole->kind != FFTK_R2C};
}

dtype operation_output_type(const operation *whole) {
    return (dtype){whole->type.part, whole->type.is_complex && whole->kind != FFTK_C2R};
}

int operation_growth(const operation *whole) {
    int bits = 0;
    for (size_t axis = 0; axis < whole->rank; axis++) {
        if (whole->axes[axis].transformed) {
            bits += scaling_growth(kind_period(whole->kind, whole->axes[axis].size));
        }
    }
    return bits;
}

size_t operation_input_elements(const operation *whole) {
    size_t count = 1;
    for (size_t axis = 0; axis < whole->rank; axis++) {
        count = size_mul(count, whole->axes[axis].before.from_length);
    }
    return count;
}

size_t operation_output_elements(const operation *whole) {
    size_t count = 1;
    for (size_t axis = 0; axis < whole->rank; axis++) {
        count = size_mul(count, whole->axes[axis].after.to_length);
    }
    return count;
}

size_t operation_input_bytes(const operation *whole) {
    return size_mul(operation_input_elements(whole), dtype_size(operation_input_type(whole)));
}

size_t operation_output_bytes(const operation *whole) {
    return size_mul(operation_output_elements(whole), dtype_size(operation_output_type(whole)));
}

size_t operation_peak_bytes(const operation *whole) {
    size_t placed = 1;
    size_t transformed = 1;
    for (size_t axis = 0; axis < whole->rank; axis++) {
        placed = size_mul(placed, whole->axes[axis].before.to_length);
        transformed = size_mul(transformed, whole->axes[axis].after.from_length);
    }
    const size_t in = size_max(operation_input_elements(whole), placed);
    const size_t out = size_max(operation_output_elements(whole), transformed);
    return size_max(size_mul(in, dtype_size(operation_input_type(whole))),
                    size_mul(out, dtype_size(operation_output_type(whole))));
}
