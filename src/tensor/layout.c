#include "tensor/layout.h"

#include <stdio.h>
#include <string.h>

#include "base/checked.h"

size_t layout_stored_axis(const layout *tensor, size_t axis) {
    return tensor->order == ORDER_C ? axis : tensor->rank - 1 - axis;
}

layout layout_stored(const layout *tensor) {
    layout stored = {.type = tensor->type, .order = ORDER_C, .rank = tensor->rank};
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        stored.shape[axis] = tensor->shape[layout_stored_axis(tensor, axis)];
    }
    return stored;
}

bool layout_is_known(const layout *tensor) {
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        if (tensor->shape[axis] == LENGTH_UNKNOWN) {
            return false;
        }
    }
    return true;
}

static size_t elements_from_stored_axis(const layout *tensor, size_t first) {
    size_t count = 1;
    for (size_t axis = first; axis < tensor->rank; axis++) {
        count = size_mul(count, tensor->shape[layout_stored_axis(tensor, axis)]);
    }
    return count;
}

size_t layout_elements(const layout *tensor) {
    return layout_is_known(tensor) ? elements_from_stored_axis(tensor, 0) : SIZE_MAX;
}

size_t layout_bytes(const layout *tensor) {
    return size_mul(layout_elements(tensor), dtype_size(tensor->type));
}

size_t layout_slice_elements(const layout *tensor) {
    return elements_from_stored_axis(tensor, 1);
}

void layout_settle(layout *tensor, size_t elements) {
    if (!layout_is_known(tensor)) {
        tensor->shape[layout_stored_axis(tensor, 0)] =
            elements / size_max(layout_slice_elements(tensor), 1);
    }
}

void layout_drop_axis(layout *tensor, size_t axis) {
    tensor->rank--;
    memmove(tensor->shape + axis, tensor->shape + axis + 1, (tensor->rank - axis) * sizeof(size_t));
}

bool layout_order_matters(const layout *tensor) {
    size_t long_axes = 0;
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        if (tensor->shape[axis] == 0) {
            return false;
        }
        long_axes += tensor->shape[axis] > 1;
    }
    return long_axes > 1;
}

shape_text layout_shape_text(const layout *tensor) {
    shape_text shown = {"("};
    char *end = shown.text + 1; /* the text has room for MAX_RANK lengths of 20 digits */
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        const size_t length = tensor->shape[axis];
        const char *comma = axis > 0 ? ", " : "";
        end += length == LENGTH_UNKNOWN ? sprintf(end, "%s?", comma)
                                        : sprintf(end, "%s%zu", comma, length);
    }
    (void)sprintf(end, "%s)", tensor->rank == 1 ? "," : "");
    return shown;
}
