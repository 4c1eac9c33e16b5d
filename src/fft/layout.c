#include "fft/layout.h"

#include "base/checked.h"

/* In elements, so that twice an offset in bytes still fits. */
static const size_t LONGEST_SPAN = PTRDIFF_MAX / 64;

static size_t magnitude(ptrdiff_t stride) {
    return stride < 0 ? -(size_t)stride : (size_t)stride;
}

static signals side_along(const axis_order *order, size_t axis, bool is_output) {
    const fftk_kind kind = order->spec->kind;
    const problem first = {kind, .length = order->spec->shape[axis], .inner = 1};
    signals side = is_output ? problem_output(&first) : problem_input(&first);
    side.values = axis == order->axes[0] ? side.values : first.length;
    return side;
}

/* In reals. An axis of length 1 is never stepped along, so it counts as a row's. */
static fftk_status read_strides(const axis_order *order, bool is_output, ptrdiff_t *strides) {
    const ptrdiff_t *given = is_output ? order->spec->out_strides : order->spec->in_strides;
    size_t dense = 1;
    size_t span = 0;
    for (size_t axis = order->spec->rank; axis-- > 0;) {
        const signals side = side_along(order, axis, is_output);
        const ptrdiff_t stride = side.values == 1 ? 1
                                 : given != NULL  ? given[axis]
                                                  : (ptrdiff_t)dense;
        dense *= side.values;
        span = size_add(span, size_mul(side.values - 1, magnitude(stride)));
        if (span > LONGEST_SPAN) {
            return FFTK_TOO_LARGE;
        }
        if (is_output && stride == 0) {
            return FFTK_INVALID_ARGUMENT;
        }
        strides[axis] = stride * (ptrdiff_t)side.parts;
    }
    return FFTK_OK;
}

/* Each signal's result must take the signal's own place. */
static bool allows_in_place(const axis_order *order, const ptrdiff_t *in, const ptrdiff_t *out) {
    const fftk_spec *spec = order->spec;
    const size_t halved = kind_is_halved(spec->kind) ? order->axes[0] : MAX_AXES;
    const size_t row = halved < MAX_AXES ? 2 * (spec->shape[halved] / 2 + 1) : 0;
    bool allows = halved == MAX_AXES ||
                  (spec->kind == FFTK_R2C ? spec->in_strides : spec->out_strides) != NULL;
    for (size_t axis = 0; axis < spec->rank; axis++) {
        if (axis == halved) {
            allows &= in[axis] == (ptrdiff_t)side_along(order, axis, false).parts &&
                      out[axis] == (ptrdiff_t)side_along(order, axis, true).parts;
        } else if (spec->shape[axis] > 1) {
            allows &= in[axis] == out[axis] && magnitude(in[axis]) >= row;
        }
    }
    return allows;
}

fftk_status layout_sort(const axis_order *given, layout *sorted) {
    const fftk_spec *spec = given->spec;
    ptrdiff_t in[MAX_AXES];
    ptrdiff_t out[MAX_AXES];
    fftk_status status = read_strides(given, false, in);
    status = status == FFTK_OK ? read_strides(given, true, out) : status;
    if (status != FFTK_OK) {
        return status;
    }
    size_t places[MAX_AXES];
    for (size_t axis = 0; axis < spec->rank; axis++) {
        size_t place = 0;
        for (size_t other = 0; other < spec->rank; other++) {
            place += magnitude(out[other]) + (other < axis) > magnitude(out[axis]);
        }
        places[axis] = place;
        sorted->shape[place] = spec->shape[axis];
        sorted->in[place] = in[axis];
        sorted->out[place] = out[axis];
    }
    /* Backwards, so that the halved axis is listed last. */
    for (size_t i = 0; i < given->count; i++) {
        sorted->axes[given->count - 1 - i] = places[given->axes[i]];
    }
    sorted->spec = *spec;
    sorted->spec.shape = sorted->shape;
    sorted->spec.axes = sorted->axes;
    sorted->spec.axis_count = given->count;
    sorted->spec.in_strides = sorted->spec.out_strides = NULL;
    sorted->allows_in_place = allows_in_place(given, in, out);
    return tensor_order(&sorted->spec, &sorted->order) ? FFTK_OK : FFTK_INVALID_ARGUMENT;
}

bool layout_is_dense(const layout *sorted, size_t from_axis) {
    for (int is_output = 0; is_output <= 1; is_output++) {
        const ptrdiff_t *strides = is_output ? sorted->out : sorted->in;
        size_t dense = 1;
        for (size_t axis = sorted->spec.rank; axis-- > from_axis;) {
            const signals side = side_along(&sorted->order, axis, is_output);
            if (side.values > 1 && strides[axis] != (ptrdiff_t)(dense * side.parts)) {
                return false;
            }
            dense *= side.values;
        }
    }
    return true;
}
