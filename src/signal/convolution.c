#include "signal/convolution.h"

#include "base/checked.h"

kept_range convolution_range(convolve_mode mode, size_t a, size_t b) {
    const size_t overhang = size_min(a, b) - 1;
    switch (mode) {
    case CONVOLVE_SAME:
        return (kept_range){(b - 1) / 2, a};
    case CONVOLVE_VALID:
        return (kept_range){overhang, a == LENGTH_UNKNOWN ? a : size_max(a, b) - overhang};
    default:
        return (kept_range){0, size_add(a, b - 1)};
    }
}

static void line_up(size_t *shape, size_t rank, const layout *tensor) {
    const size_t missing = rank - tensor->rank;
    for (size_t axis = 0; axis < rank; axis++) {
        shape[axis] = axis < missing ? 1 : tensor->shape[axis - missing];
    }
}

bool convolution_line_up(convolution *shapes, const layout *a, const layout *b, report *problems) {
    line_up(shapes->a, shapes->rank, a);
    line_up(shapes->b, shapes->rank, b);
    bool a_covers = true;
    bool b_covers = true;
    for (size_t axis = 0; axis < shapes->rank; axis++) {
        const size_t in_a = shapes->a[axis];
        const size_t in_b = shapes->b[axis];
        if (in_a == in_b || in_a == 1 || in_b == 1) {
            continue;
        }
        if (!shapes->convolved[axis]) {
            return report_fail(problems,
                               "axis %zu has lengths %zu and %zu, which do not broadcast; name it "
                               "in --axes to work along it",
                               axis, in_a, in_b);
        }
        a_covers = a_covers && in_a > in_b;
        b_covers = b_covers && in_b > in_a;
    }
    return shapes->mode != CONVOLVE_VALID || a_covers || b_covers ||
           report_fail(problems, "--mode valid needs one input to cover the other, not %s and %s",
                       layout_shape_text(a).text, layout_shape_text(b).text);
}

layout convolution_result(const convolution *shapes, dtype type, storage_order order) {
    layout result = {.type = type, .order = order, .rank = shapes->rank};
    for (size_t axis = 0; axis < shapes->rank; axis++) {
        const size_t a = shapes->a[axis];
        const size_t b = shapes->b[axis];
        const size_t broadcast = a == 1 ? b : a;
        result.shape[axis] =
            shapes->convolved[axis] ? convolution_range(shapes->mode, a, b).count : broadcast;
    }
    return result;
}
