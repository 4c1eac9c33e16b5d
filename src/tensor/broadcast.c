#include "tensor/broadcast.h"

#include "base/checked.h"

layout broadcast_raised(const layout *tensor, size_t rank) {
    layout raised = {.type = tensor->type, .order = tensor->order, .rank = rank};
    const size_t added = rank - tensor->rank;
    for (size_t axis = 0; axis < rank; axis++) {
        raised.shape[axis] = axis < added ? 1 : tensor->shape[axis - added];
    }
    return raised;
}

bool broadcast_layouts(const layout *a, const layout *b, layout *result) {
    const size_t rank = size_max(a->rank, b->rank);
    const layout other = broadcast_raised(b, rank);
    *result = broadcast_raised(a, rank);
    for (size_t axis = 0; axis < rank; axis++) {
        if (result->shape[axis] == 1) {
            result->shape[axis] = other.shape[axis];
        } else if (other.shape[axis] != 1 && other.shape[axis] != result->shape[axis]) {
            return false;
        }
    }
    return true;
}

void broadcast_strides(const layout *operand, size_t rank, size_t *strides) {
    const layout raised = broadcast_raised(operand, rank);
    size_t stride = 1;
    for (size_t stored = rank; stored-- > 0;) {
        const size_t axis = layout_stored_axis(&raised, stored);
        strides[axis] = raised.shape[axis] == 1 ? 0 : stride;
        stride = size_mul(stride, raised.shape[axis]);
    }
}
