#include "fft/steps/tensor.h"

#include <math.h>

#include "base/checked.h"
#include "fft/ranges.h"

bool tensor_order(const fftk_spec *spec, axis_order *order) {
    const size_t count = spec->axes != NULL ? spec->axis_count : spec->rank;
    bool listed[MAX_AXES] = {false};
    const size_t shortest = spec->kind == FFTK_DCT1 ? 2 : 1;
    size_t last = 0;
    for (size_t i = 0; i < count; i++) {
        last = spec->axes != NULL ? spec->axes[i] : i;
        if (last >= spec->rank || listed[last] || spec->shape[last] < shortest) {
            return false;
        }
        listed[last] = true;
    }
    *order = (axis_order){.spec = spec};
    if (kind_is_halved(spec->kind)) {
        order->axes[order->count++] = last;
        listed[last] = false;
    }
    for (size_t axis = spec->rank; axis-- > 0;) {
        if (listed[axis] && (spec->shape[axis] > 1 || kind_is_real_to_real(spec->kind))) {
            order->axes[order->count++] = axis;
        }
    }
    if (order->count == 0) {
        order->axes[order->count++] = last;
    }
    return count > 0;
}

/* The product of the lengths of the axes from `first` to before `end`, on the complex side. */
static size_t extent(const axis_order *order, size_t first, size_t end) {
    size_t product = 1;
    for (size_t axis = first; axis < end; axis++) {
        const size_t length = order->spec->shape[axis];
        const bool halved = kind_is_halved(order->spec->kind) && axis == order->axes[0];
        product *= halved ? length / 2 + 1 : length;
    }
    return product;
}

static double scale_of(const axis_order *order) {
    double points = 1;
    for (size_t i = 0; i < order->count; i++) {
        points *= (double)kind_period(order->spec->kind, order->spec->shape[order->axes[i]]);
    }
    if (order->spec->norm == FFTK_NORM_ORTHO) {
        return (double)(1 / sqrtl(points));
    }
    const bool scaled_forward = order->spec->norm == FFTK_NORM_FORWARD;
    return scaled_forward == (order->spec->direction == FFTK_FORWARD) ? 1 / points : 1;
}

/* Types 2 and 3 undo each other, and types 1 and 4 themselves. */
static fftk_kind inverse_kind(fftk_kind kind) {
    const unsigned type = kind_type(kind);
    return (fftk_kind)(type == 2 ? kind + 1 : type == 3 ? kind - 1 : kind);
}

problem tensor_stage(const axis_order *order, size_t stage, unsigned threads) {
    const fftk_spec *spec = order->spec;
    const size_t axis = order->axes[stage];
    problem task = {.kind = stage > 0 && kind_is_halved(spec->kind) ? FFTK_C2C : spec->kind,
                    .inverse = spec->direction == FFTK_INVERSE,
                    .length = spec->shape[axis],
                    .inner = extent(order, axis + 1, spec->rank),
                    .items = extent(order, 0, axis),
                    .scale = stage == 0 ? scale_of(order) : 1,
                    .threads = threads,
                    .is_orthonormal = spec->norm == FFTK_NORM_ORTHO};
    if (task.inverse && kind_is_real_to_real(task.kind)) {
        task.kind = inverse_kind(task.kind);
        task.inverse = false;
    }
    return task;
}

/* The stages of the transform from `first` to before `end`: one, or all from 0. */
typedef struct {
    size_t first, end;
} stages;

static size_t outermost(const axis_order *order, stages part) {
    return size_min(order->axes[part.first], order->axes[part.end - 1]);
}

static const step *build_part(planner *plan, const axis_order *order, stages part, size_t from_axis,
                              unsigned threads);

static const step *build_sequence(planner *plan, const axis_order *order, size_t end,
                                  unsigned threads) {
    const stages inner = {0, end - 1};
    const stages outer = {end - 1, end};
    const size_t axis = outermost(order, (stages){0, end});
    const step *inner_step = build_part(plan, order, inner, axis, threads);
    const step *outer_step = build_part(plan, order, outer, axis, threads);
    const size_t inner_items = extent(order, axis, outermost(order, inner));
    const size_t outer_items = extent(order, axis, outermost(order, outer));
    const size_t items = extent(order, 0, axis);
    if (order->spec->kind != FFTK_C2R) {
        return sequence_build(plan, inner_step, inner_items, outer_step, outer_items, THROUGH_OUT,
                              items);
    }
    /* The halved axis comes last, and the caller's input must not change. */
    return sequence_build(plan, outer_step, outer_items, inner_step, inner_items,
                          end == order->count ? THROUGH_WORK : THROUGH_IN, items);
}

static const step *build_items(planner *plan, const axis_order *order, stages part,
                               unsigned threads) {
    if (part.end - part.first > 1) {
        return build_sequence(plan, order, part.end, threads);
    }
    const problem task = tensor_stage(order, part.first, threads);
    return axis_plan(plan, &task);
}

/* The caller hands over everything from `from_axis` inwards at once. */
static const step *build_part(planner *plan, const axis_order *order, stages part, size_t from_axis,
                              unsigned threads) {
    const size_t items = extent(order, from_axis, outermost(order, part));
    const size_t bytes =
        extent(order, from_axis, order->spec->rank) * complex_bytes(plan->kernels[0]);
    threads = threads_worth(threads, bytes);
    if (has_items_for(threads, items)) {
        return shared_build(plan, build_items(plan, order, part, 1), threads);
    }
    return build_items(plan, order, part, threads);
}

const step *tensor_build(planner *plan, const axis_order *order, size_t *items) {
    const stages all = {0, order->count};
    *items = extent(order, 0, outermost(order, all));
    return build_part(plan, order, all, 0, order->spec->threads);
}
