/* An operand of the result's shape streams. One that repeats is settled, and each piece fetches its
 * own part of it, so neither is ever held whole. */
#include "ops/tensor/elementwise.h"

#include <fenv.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/run/headroom.h"
#include "data/store.h"
#include "data/views/view.h"
#include "tensor/broadcast.h"
#include "tensor/convert.h"

enum {
    OPERANDS = 2,
    PIECE_BYTES = 128 << 10,
    LONGEST_PERIOD_BYTES = 256 << 10,
    SUSPECT_FLAGS = FE_OVERFLOW | FE_DIVBYZERO | FE_INVALID,
};

typedef struct {
    stream *from;
    /* Or NULL. An operand that repeats after a few elements is held, for a period and a piece. */
    char *pattern;
    size_t period;
} operand;

typedef struct {
    arithmetic what;
    operand operands[OPERANDS];
    atomic_bool divides_by_zero;
} combination;

static bool is_finite_pair(const double parts[2]) {
    return isfinite(parts[0]) && isfinite(parts[1]);
}

/* Finds out why the processor has raised a flag. */
static bool inspect(stream *self, const char *const inputs[OPERANDS], const char *results,
                    size_t count) {
    combination *work = self->state;
    const dtype type = self->layout.type;
    const dtype wide = dtype_working(FFTK_DOUBLE, true);
    for (size_t at = 0; at < count * dtype_size(type); at += dtype_size(type)) {
        double result[2];
        double a[2];
        double b[2];
        convert(wide, result, type, results + at, 1, NULL);
        if (is_finite_pair(result)) {
            continue;
        }
        convert(wide, a, type, inputs[0] + at, 1, NULL);
        convert(wide, b, type, inputs[1] + at, 1, NULL);
        if (work->what == ARITHMETIC_DIVIDE && b[0] == 0 && b[1] == 0) {
            atomic_store(&work->divides_by_zero, true);
        } else if (is_finite_pair(a) && is_finite_pair(b)) {
            return headroom_refuse(type, self->limits->report);
        }
    }
    return true;
}

/* Lowers *count at the end of a pipe. */
static bool combine_piece(stream *self, char *room, void *results, size_t first, size_t *count) {
    const combination *work = self->state;
    const dtype type = self->layout.type;
    const char *inputs[OPERANDS];
    for (size_t i = 0; i < OPERANDS; i++) {
        const operand *each = &work->operands[i];
        if (each->pattern != NULL) {
            inputs[i] = each->pattern + first % each->period * dtype_size(type);
        } else if (stream_fetch(each->from, type, room + i * PIECE_BYTES, first, *count, count)) {
            inputs[i] = room + i * PIECE_BYTES;
        } else {
            return false;
        }
    }
    if (fetestexcept(SUSPECT_FLAGS) != 0) {
        (void)feclearexcept(SUSPECT_FLAGS);
    }
    arithmetic_apply_to_any(work->what, type, results, inputs[0], inputs[1], *count);
    /* The kernel of a complex quotient raises the last flag in the lanes that it discards. */
    return fetestexcept(SUSPECT_FLAGS) == 0 || isfinite(scaling_peak(type, results, *count)) ||
           inspect(self, inputs, results, *count);
}

static bool fetch_combined(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const size_t size = dtype_size(self->layout.type);
    const size_t most = PIECE_BYTES / size;
    char *memory = stream_chunk(self->limits, (size_t)OPERANDS * PIECE_BYTES + CACHE_LINE);
    if (memory == NULL) {
        return false;
    }
    char *room = memory + (CACHE_LINE - (uintptr_t)memory % CACHE_LINE);
    bool well = true;
    *got = 0;
    for (size_t made = most; well && made == most && *got < count; *got += made) {
        made = size_min(count - *got, most);
        well = combine_piece(self, room, (char *)elements + *got * size, first + *got, &made);
    }
    free(memory);
    return well;
}

static bool finish_combined(stream *self) {
    const combination *work = self->state;
    if (atomic_load(&work->divides_by_zero)) {
        report_warn(self->limits->report, "%s: a division by zero gives an infinity or a NaN",
                    work->operands[1].from->name);
    }
    return true;
}

static void release_patterns(void *state) {
    combination *work = state;
    free(work->operands[0].pattern);
    free(work->operands[1].pattern);
}

static bool fills(const layout *given, const layout *result) {
    const layout raised = broadcast_raised(given, result->rank);
    return memcmp(raised.shape, result->shape, result->rank * sizeof *result->shape) == 0;
}

/* A pipe may keep its length unknown only if nothing depends on that length, and it is the
 * result's outermost too. */
static bool learn_needed_lengths(stream *const inputs[OPERANDS]) {
    for (size_t i = OPERANDS; i-- > 0;) {
        const layout *own = &inputs[i]->layout;
        const layout *other = &inputs[1 - i]->layout;
        layout result;
        const bool streams = layout_is_known(other) && other->rank <= own->rank &&
                             broadcast_layouts(own, other, &result) && fills(own, &result);
        if ((inputs[i]->access == ACCESS_POURED || (!layout_is_known(own) && !streams)) &&
            !stream_settle(inputs[i])) {
            return false;
        }
    }
    return true;
}

/* That of a pipe, or else of the operand that would cost most to reorder. */
static storage_order cheapest_order(const layout *a, const layout *b, storage_order wanted) {
    const size_t a_cost = layout_order_matters(a) || !layout_is_known(a) ? layout_elements(a) : 0;
    const size_t b_cost = layout_order_matters(b) || !layout_is_known(b) ? layout_elements(b) : 0;
    if (a_cost == b_cost) {
        return a_cost > 0 && a->order == b->order ? a->order : wanted;
    }
    return a_cost > b_cost ? a->order : b->order;
}

/* The elements after which a broadcast operand starts again. */
static size_t period_of(const layout *own, const layout *result) {
    const layout raised = broadcast_raised(own, result->rank);
    size_t period = 1;
    bool varies = false;
    for (size_t place = 0; place < result->rank; place++) {
        const size_t axis = layout_stored_axis(result, place);
        varies = varies || raised.shape[axis] != 1;
        period = size_mul(period, varies ? result->shape[axis] : 1);
    }
    return period;
}

static bool hold_pattern(operand *held, dtype type, size_t period) {
    const size_t size = dtype_size(type);
    const size_t bytes = period * size + PIECE_BYTES;
    held->period = period;
    held->pattern = memory_allocate(bytes);
    if (held->pattern == NULL) {
        return report_no_memory(held->from->limits->report);
    }
    if (!stream_read_at(held->from, type, held->pattern, 0, period)) {
        return false;
    }
    for (size_t done = period * size; done < bytes; done *= 2) {
        memcpy(held->pattern + done, held->pattern, size_min(done, bytes - done));
    }
    return true;
}

static bool prepare_operand(operand *each, const layout *result) {
    stream *input = each->from;
    const size_t period = period_of(&input->layout, result);
    if (!stream_reorder(input, result->order)) {
        return false;
    }
    if (fills(&input->layout, result)) {
        return true;
    }
    return stream_settle(input) && stream_broadcast(input, result) &&
           (layout_elements(result) == 0 ||
            period > LONGEST_PERIOD_BYTES / dtype_size(result->type) ||
            hold_pattern(each, result->type, period));
}

/* The operand's label of an axis of the result; NULL if it repeats along that. */
static const axis_label *label_along(const stream *input, const layout *result, size_t axis) {
    const size_t added = result->rank - input->layout.rank;
    return axis >= added && input->layout.shape[axis - added] == result->shape[axis]
               ? &input->labels.axes[axis - added]
               : NULL;
}

/* Bins that stand for other frequencies make a result that means nothing. */
static bool check_bins_agree(stream *const inputs[OPERANDS], const layout *result) {
    for (size_t axis = 0; axis < result->rank; axis++) {
        const axis_label *a = label_along(inputs[0], result, axis);
        const axis_label *b = label_along(inputs[1], result, axis);
        if (a == NULL || b == NULL || !axis_is_frequency(a) || !axis_is_frequency(b) ||
            a->per == 0 || b->per == 0 || result->shape[axis] < 2) {
            continue;
        }
        const double steps[] = {a->span / a->per, b->span / b->per};
        if (a->is_wrapped != b->is_wrapped) {
            return stream_fail(inputs[1], "only one of it and %s is in FFT order; fftshift that",
                               inputs[0]->name);
        }
        if (fabs(steps[0] - steps[1]) > 1e-9 * fabs(steps[0])) {
            return stream_fail(inputs[1],
                               "its bins are %.10g apart, but those of %s %.10g; transform signals "
                               "of one rate",
                               steps[1], inputs[0]->name, steps[0]);
        }
    }
    return true;
}

static bool has_unit(const stream *input) {
    bool found = input->labels.unit != NULL;
    for (size_t axis = 0; axis < input->layout.rank; axis++) {
        found = found || input->labels.axes[axis].units != NULL;
    }
    return found;
}

/* A plain number scales or shifts a quantity. Two quantities make a third unless they are added. */
static bool unit_holds(stream *const inputs[OPERANDS], arithmetic what) {
    const char *const units[] = {inputs[0]->labels.unit, inputs[1]->labels.unit};
    if (!has_unit(inputs[1]) || (!has_unit(inputs[0]) && what != ARITHMETIC_DIVIDE)) {
        return true;
    }
    return what != ARITHMETIC_MULTIPLY && what != ARITHMETIC_DIVIDE &&
           (units[0] == NULL || units[1] == NULL ? units[0] == units[1]
                                                 : strcmp(units[0], units[1]) == 0);
}

static void combine_labels(stream *const inputs[OPERANDS], const layout *result, arithmetic what,
                           tensor_labels *labels) {
    *labels = (tensor_labels){0};
    for (size_t i = OPERANDS; i-- > 0;) {
        const tensor_labels *own = &inputs[i]->labels;
        labels->name = own->name != NULL ? own->name : labels->name;
        labels->unit = own->unit != NULL ? own->unit : labels->unit;
        for (size_t axis = 0; axis < result->rank; axis++) {
            const axis_label *label = label_along(inputs[i], result, axis);
            labels->axes[axis] =
                label != NULL && axis_is_labelled(label) ? *label : labels->axes[axis];
        }
    }
    if (!unit_holds(inputs, what)) {
        labels_set_unit(labels, result->rank, NULL);
    }
}

static bool find_result(stream *const inputs[OPERANDS], arithmetic what, layout *result) {
    const stream *a = inputs[0];
    const stream *b = inputs[1];
    if (!broadcast_layouts(&a->layout, &b->layout, result)) {
        return stream_fail(b,
                           "its shape %s does not broadcast with %s of %s; counted from the "
                           "last axis, lengths must be equal or 1",
                           layout_shape_text(&b->layout).text, layout_shape_text(&a->layout).text,
                           a->name);
    }
    result->type.is_complex = a->layout.type.is_complex || b->layout.type.is_complex;
    return !result->type.is_complex || (what != ARITHMETIC_LEAST && what != ARITHMETIC_GREATEST) ||
           stream_fail(a->layout.type.is_complex ? a : b,
                       "complex numbers have no lesser or greater; take a part first, as with "
                       "'cast --part abs'");
}

bool stream_combine(stream *a, stream *b, arithmetic what, fftk_precision precision,
                    storage_order wanted) {
    static const stream_methods methods = {
        .fetch = fetch_combined, .finish = finish_combined, .release = release_patterns};
    stream *const inputs[] = {a, b};
    layout result;
    if (!learn_needed_lengths(inputs) || !find_result(inputs, what, &result) ||
        !check_bins_agree(inputs, &result)) {
        return false;
    }
    result.type = dtype_working(precision, result.type.is_complex);
    result.order = cheapest_order(&a->layout, &b->layout, wanted);
    tensor_labels labels;
    combine_labels(inputs, &result, what, &labels);
    combination *work = stream_wrap(a, &methods, sizeof *work);
    if (work == NULL || !stream_keep(a, b)) {
        return false;
    }
    work->what = what;
    work->operands[0].from = a->inner;
    work->operands[1].from = b;
    if (!prepare_operand(&work->operands[0], &result) ||
        !prepare_operand(&work->operands[1], &result)) {
        return false;
    }
    a->layout = result;
    a->labels = labels;
    a->access = a->inner->access < b->access ? a->inner->access : b->access;
    return true;
}
