/* fftshift and ifftshift. */

#include <stdlib.h>

#include "ops/inputs.h"
#include "ops/outputs.h"
#include "ops/transform/execute.h"
#include "ops/transform/resolve.h"

/* A longer list of coordinates would cost more than it is worth, and fits no header. */
enum { MOST_LISTED_PLACES = 1 << 16 };

typedef struct {
    axis_list axes;
} shift_options;

static const option_row rows[] = {
    {VALUE("axes", "LIST", VALUE_AXES, shift_options, axes,
           "the axes to shift; negative ones count from the end"),
     .letters = "a", .alias = "axis"},
};
static const option_set options = OPTION_SET(rows, shift_options, {0});

static bool rotate_lists(const resources *limits, axis_label *label, size_t length, size_t first) {
    size_t *places = stream_chunk(limits, length * sizeof *places);
    for (size_t i = 0; places != NULL && i < length; i++) {
        places[i] = (first + i) % length;
    }
    const bool well = places != NULL && axis_pick(limits, label, length, places, length);
    free(places);
    return well;
}

/* Makes the label that of an axis whose place `first` has come to the front. Frequencies go between
 * FFT order and rising order. Any other even axis, such as time, stays as it is. */
static bool shift_label(const resources *limits, axis_label *label, size_t length, size_t first) {
    const transform_record *record = label->record;
    const bool is_spectrum = axis_is_frequency(label) || label->is_wrapped ||
                             (record != NULL && record->family != MADE_BY_FRAMES);
    const bool has_lists = label->values != NULL || label->names != NULL || label->units != NULL;
    if (length < 2 || (!has_lists && (label->per == 0 || !is_spectrum))) {
        return true;
    }
    /* The wrong one of the two shifts leaves one bin of an odd length at the far end. In a whole
     * spectrum that is its place too, since frequencies repeat at the sample rate. */
    const bool is_exact = first == (label->is_wrapped ? length - length / 2 : length / 2);
    const bool is_whole =
        record != NULL && record->family == MADE_BY_FOURIER && record->length == length;
    if (!has_lists && (is_exact || is_whole)) {
        const double steps = label->is_wrapped ? -(double)(length - first) : (double)first;
        label->start += steps * label->span / label->per;
        label->is_wrapped = !label->is_wrapped;
        return true;
    }
    if (has_lists || length <= MOST_LISTED_PLACES) {
        return rotate_lists(limits, label, length, first);
    }
    *label = (axis_label){.name = label->name, .unit = label->unit, .record = record};
    return true;
}

static stream *open_shifted(invocation *call) {
    const axis_list *chosen = &((const shift_options *)call->options)->axes;
    const bool is_inverse = *(const bool *)call->op->variant;
    stream *input = call_input(call, 0);
    if (input == NULL) {
        return NULL;
    }
    axis_set axes = last_axes(input->layout.rank, input->layout.rank);
    operation shift = {.kind = FFTK_C2C, .type = input->layout.type};
    if ((chosen->count != 0 && !list_axes(chosen, input, &axes)) ||
        !resolve_idle_axes(&axes, input, &shift)) {
        return NULL;
    }
    tensor_labels labels = input->labels;
    for (size_t i = 0; i < axes.count; i++) {
        operation_axis *axis = &shift.axes[axes.values[i]];
        const size_t length = axis->size;
        const placement uncentre = placement_uncentre(length, length);
        axis->before = is_inverse ? uncentre : placement_reversed(uncentre);
        if (!shift_label(&call->limits, &labels.axes[axes.values[i]], length,
                         is_inverse ? length / 2 : length - length / 2)) {
            return NULL;
        }
    }
    if (!transform_stream(input, &shift, call_cheapest_order(call, input->layout.order))) {
        return NULL;
    }
    input->labels = labels;
    return input;
}

const op fftshift_op = {
    .name = "fftshift",
    .summary = "move zero frequency to the centre",
    .description = "Shifts all axes, or those in --axes. The type is kept.",
    .examples = EXAMPLES("fftk fft z.npy : fftshift --axes -1 -o centred.npy"),
    .operands = {"INPUT"},
    .is_shared = true,
    .writes = WRITES_TENSOR,
    .options = &options,
    .variant = &(const bool){false},
    .open = open_shifted,
};

const op ifftshift_op = {
    .name = "ifftshift",
    .summary = "inverse of fftshift",
    .description = "Shifts all axes, or those in --axes. The type is kept.\n"
                   "It differs from fftshift only at odd lengths.",
    .examples = EXAMPLES("fftk ifftshift image.npy : fft2 -o transfer.npy"),
    .operands = {"INPUT"},
    .is_shared = true,
    .writes = WRITES_TENSOR,
    .options = &options,
    .variant = &(const bool){true},
    .open = open_shifted,
};
