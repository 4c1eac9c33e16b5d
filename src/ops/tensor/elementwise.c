/* An operand of the result's shape streams. One that repeats is made seekable, and each block
 * fetches its own part of it, so neither is ever held whole. */
#include <string.h>

#include "data/run/rows.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/tensor/product.h"
#include "tensor/broadcast.h"

enum { OPERANDS = 2 };

static const layout *layout_of(const stream *input) {
    return &input->layout;
}

static bool fills(const layout *operand, const layout *result) {
    const layout raised = broadcast_raised(operand, result->rank);
    return memcmp(raised.shape, result->shape, result->rank * sizeof *result->shape) == 0;
}

/* A stream may keep its length unknown only if nothing depends on that length, and it is the
 * result's outermost too. */
static bool learn_needed_lengths(stream *const *inputs) {
    for (size_t i = OPERANDS; i-- > 0;) {
        const layout *own = layout_of(inputs[i]);
        const layout *other = layout_of(inputs[1 - i]);
        layout result;
        const bool streams = layout_is_known(other) && other->rank <= own->rank &&
                             broadcast_layouts(own, other, &result) && fills(own, &result);
        if (!layout_is_known(own) && !streams && !stream_settle(inputs[i])) {
            return false;
        }
    }
    return true;
}

/* That of a stream, or else of the operand that would cost most to reorder. */
static storage_order cheapest_order(const layout *a, const layout *b, storage_order wanted) {
    const size_t a_cost = layout_order_matters(a) || !layout_is_known(a) ? layout_elements(a) : 0;
    const size_t b_cost = layout_order_matters(b) || !layout_is_known(b) ? layout_elements(b) : 0;
    if (a_cost == b_cost) {
        return a_cost > 0 && a->order == b->order ? a->order : wanted;
    }
    return a_cost > b_cost ? a->order : b->order;
}

static bool prepare_operand(stream *input, const layout *result) {
    return stream_reorder(input, result->order) &&
           (fills(layout_of(input), result) ||
            (stream_settle(input) && stream_broadcast(input, result)));
}

typedef struct {
    arithmetic what;
    dtype type;
} typed_arithmetic;

static bool compute_block(void *context, const row_block *part) {
    const typed_arithmetic *work = context;
    arithmetic_apply_to_any(work->what, work->type, part->out, part->inputs[0], part->inputs[1],
                            part->count);
    return true;
}

static bool find_result(const product_request *request, report *problems, layout *result) {
    const stream *a = request->inputs[0];
    const stream *b = request->inputs[1];
    if (!broadcast_layouts(&a->layout, &b->layout, result)) {
        return report_fail(problems,
                           "%s: its shape %s does not broadcast with %s of %s; counted from the "
                           "last axis, lengths must be equal or 1",
                           b->name, layout_shape_text(&b->layout).text,
                           layout_shape_text(&a->layout).text, a->name);
    }
    result->type = product_type(request);
    result->order = cheapest_order(&a->layout, &b->layout, old_order(request->target));
    return true;
}

bool elementwise_job(const product_request *request, const resources *limits) {
    layout result;
    stream *const *inputs = request->inputs;
    if (!learn_needed_lengths(inputs) || !find_result(request, limits->report, &result) ||
        !prepare_operand(inputs[0], &result) || !prepare_operand(inputs[1], &result)) {
        return false;
    }
    const row_job job = {.inputs = {{inputs[0], result.type, 1}, {inputs[1], result.type, 1}},
                         .rows = layout_elements(&result),
                         .out.each = arithmetic_has_terms(request->elementwise, result.type)
                                         ? dtype_size(result.type)
                                         : 0,
                         .compute = compute_block,
                         .context = &(typed_arithmetic){request->elementwise, result.type}};
    return rows_write(&job, &result, 1, request->target, limits);
}
