#include "ops/moving/join.h"

#include <unistd.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/shelf.h"
#include "data/views/splice.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/moving/moving.h"
#include "ops/outputs.h"
#include "tensor/promote.h"

enum {
    FEW_INPUTS = 16,
    SHORT_RUN_BYTES = 256,
    SHARE_OF_DESCRIPTORS = 4, /* an input may take two, and a chain has other links */
};

/* Beyond a few, only a file whose elements lie ready is worth keeping open: others hold memory. */
static bool stays_open(const stream *input, size_t open_count) {
    const long descriptors = sysconf(_SC_OPEN_MAX);
    const unsigned plain = FAMILY_ARRAY | FAMILY_AUDIO | FAMILY_PAIR;
    return (descriptors < 0 || open_count < (size_t)descriptors / SHARE_OF_DESCRIPTORS) &&
           (open_count < FEW_INPUTS ||
            (input->access == ACCESS_ANYWHERE && (input->origin.format->family & plain) != 0));
}

bool join_open(invocation *call, stream_row *inputs) {
    const size_t count = call->input_count;
    *inputs =
        (stream_row){count, (stream **)arena_allocate(&call->limits, count, sizeof(stream *))};
    spool *shelf = NULL;
    bool well = inputs->streams != NULL;
    for (size_t i = 0, open_count = 0; well && i < count; i++) {
        stream *input = inputs->streams[i] = call_input(call, i);
        const bool stays = input != NULL && stays_open(input, open_count);
        open_count += stays;
        well = stays || (input != NULL && stream_shelve(input, &shelf));
    }
    return well;
}

bool join_check_shapes(const stream_row *inputs, size_t axis) {
    const stream *first = inputs->streams[0];
    for (size_t i = 1; i < inputs->count; i++) {
        const stream *other = inputs->streams[i];
        bool fits = other->layout.rank == first->layout.rank;
        for (size_t each = 0; fits && each < first->layout.rank; each++) {
            const size_t lengths[] = {first->layout.shape[each], other->layout.shape[each]};
            fits = each == axis || lengths[0] == lengths[1] || lengths[0] == LENGTH_UNKNOWN ||
                   lengths[1] == LENGTH_UNKNOWN;
        }
        if (!fits) {
            return stream_fail(other, "its shape is %s, but that of %s is %s; %s",
                               layout_shape_text(&other->layout).text, first->name,
                               layout_shape_text(&first->layout).text,
                               axis == NO_AXIS ? "slice or pad them to one shape"
                                               : "they may differ only along --axis");
        }
    }
    return true;
}

/* That of a pipe, or else of the first input whose order matters. Many inputs are not interleaved
 * finely, since each run would cost a read. */
static storage_order choose_order(const invocation *call, const stream_row *inputs, size_t axis) {
    const layout *model = &inputs->streams[0]->layout;
    for (size_t i = 0; i < inputs->count; i++) {
        const layout *each = &inputs->streams[i]->layout;
        if (!layout_is_known(each)) {
            return each->order;
        }
        model = !layout_order_matters(model) && layout_order_matters(each) ? each : model;
    }
    const storage_order usual =
        layout_order_matters(model) ? model->order : call_cheapest_order(call, ORDER_C);
    size_t runs[] = {[ORDER_C] = dtype_size(model->type), [ORDER_F] = dtype_size(model->type)};
    for (size_t each = 0; each < model->rank; each++) {
        runs[ORDER_C] *= each >= axis ? model->shape[each] : 1;
        runs[ORDER_F] *= each <= axis ? model->shape[each] : 1;
    }
    const storage_order other = usual == ORDER_C ? ORDER_F : ORDER_C;
    return inputs->count > FEW_INPUTS && runs[usual] < size_min(SHORT_RUN_BYTES, runs[other])
               ? other
               : usual;
}

stream *join_streams(invocation *call, const stream_row *inputs, size_t axis) {
    const storage_order order = choose_order(call, inputs, axis);
    stream *result = inputs->streams[0];
    axis_piece *pieces = arena_allocate(&call->limits, inputs->count, sizeof *pieces);
    dtype *types = arena_allocate(&call->limits, inputs->count, sizeof *types);
    bool well = pieces != NULL && types != NULL;
    for (size_t i = 0; well && i < inputs->count; i++) {
        stream *each = inputs->streams[i];
        well = stream_reorder(each, order);
        pieces[i] = (axis_piece){each, 0, each->layout.shape[axis], 1};
        types[i] = each->layout.type;
    }
    tensor_labels labels;
    if (!well || !join_check_shapes(inputs, axis) || !join_labels(inputs, axis, &labels) ||
        !stream_splice(result, axis, pieces, inputs->count, dtype_promote(types, inputs->count))) {
        return NULL;
    }
    result->labels = labels;
    return moving_result(call, result);
}
