/* An operand of the result's shape streams. One that repeats is made seekable, and each block
 * fetches its own part of it, so neither is ever held whole. */
#include <string.h>

#include "base/checked.h"
#include "jobs/tensor/blocks.h"
#include "jobs/tensor/product.h"
#include "tensor/broadcast.h"
#include "tensor/copy.h"
#include "tensor/multiply.h"

enum { OPERANDS = 2 };

typedef struct {
    source *const *inputs;
    layout stored; /* of the result */
    bool repeats[OPERANDS];
    size_t strides[OPERANDS][MAX_RANK]; /* along the result's stored axes */
    size_t block_bytes;
} mul_work;

static const layout *layout_of(const source *input) {
    return &source_describe(input)->layout;
}

static bool fills(const layout *operand, const layout *result) {
    const layout raised = broadcast_raised(operand, result->rank);
    return memcmp(raised.shape, result->shape, result->rank * sizeof *result->shape) == 0;
}

/* A stream may keep its length unknown only if nothing depends on that length, and it is the
 * result's outermost too. */
static bool learn_needed_lengths(source *const *inputs) {
    for (size_t i = OPERANDS; i-- > 0;) {
        const layout *own = layout_of(inputs[i]);
        const layout *other = layout_of(inputs[1 - i]);
        layout result;
        const bool streams = layout_is_known(other) && other->rank <= own->rank &&
                             broadcast_layouts(own, other, &result) && fills(own, &result);
        if (!layout_is_known(own) && !streams && !source_settle(inputs[i])) {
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

static bool prepare_operand(mul_work *work, size_t index, const layout *result) {
    source *input = work->inputs[index];
    work->repeats[index] = !fills(layout_of(input), result);
    if (!source_reorder(input, result->order) || (work->repeats[index] && !source_settle(input))) {
        return false;
    }
    size_t strides[MAX_RANK];
    broadcast_strides(layout_of(input), result->rank, strides);
    for (size_t axis = 0; axis < result->rank; axis++) {
        work->strides[index][layout_stored_axis(result, axis)] = strides[axis];
    }
    return true;
}

static bool fetch_repeated(const mul_work *work, size_t index, const block *part, char *to,
                           void *fetched) {
    const layout *stored = &work->stored;
    const size_t *strides = work->strides[index];
    const size_t size = dtype_size(stored->type);
    for (size_t done = 0; done < part->count;) {
        const range_box box = first_box_of_range(strides, stored->rank, stored->shape,
                                                 part->first + done, part->count - done);
        if (!source_read_at(work->inputs[index], stored->type, fetched, box.offset, box.span)) {
            return false;
        }
        copy_strided(to + done * size, box.plain_strides, fetched, strides, stored->rank, box.shape,
                     size);
        done += box.elements;
    }
    return true;
}

static bool multiply_block(void *context, block *part) {
    const mul_work *work = context;
    void *factors[OPERANDS];
    char *spare = part->scratch;
    for (size_t i = 0; i < OPERANDS; i++) {
        factors[i] = work->repeats[i] ? spare += work->block_bytes : part->inputs[i];
        if (work->repeats[i] && !fetch_repeated(work, i, part, factors[i], part->scratch)) {
            return false;
        }
    }
    part->result = factors[0];
    multiply(work->stored.type, part->result, factors[0], factors[1], part->count);
    return true;
}

static bool find_result(const product_request *request, report *problems, layout *result) {
    const source_info *a = source_describe(request->inputs[0]);
    const source_info *b = source_describe(request->inputs[1]);
    if (!broadcast_layouts(&a->layout, &b->layout, result)) {
        return report_fail(problems,
                           "%s: its shape %s does not broadcast with %s of %s; counted from the "
                           "last axis, lengths must be equal or 1",
                           b->name, layout_shape_text(&b->layout).text,
                           layout_shape_text(&a->layout).text, a->name);
    }
    result->type = product_type(request);
    result->order = cheapest_order(&a->layout, &b->layout, sink_file_order(&request->output));
    return true;
}

bool mul_job(const product_request *request, const resources *limits) {
    layout result;
    mul_work work = {.inputs = request->inputs};
    if (!learn_needed_lengths(request->inputs) || !find_result(request, limits->report, &result) ||
        !prepare_operand(&work, 0, &result) || !prepare_operand(&work, 1, &result)) {
        return false;
    }
    work.stored = layout_stored(&result);
    block_job job = {.items = layout_elements(&result),
                     .block_items = BLOCK_BYTES / dtype_size(result.type),
                     .compute = multiply_block,
                     .context = &work};
    work.block_bytes = size_min(job.block_items, job.items) * dtype_size(result.type);
    size_t repeating = 0;
    for (size_t i = 0; i < OPERANDS; i++) {
        job.inputs[i] = (block_input){work.repeats[i] ? NULL : request->inputs[i], result.type, 1};
        repeating += work.repeats[i];
    }
    job.scratch_bytes = repeating > 0 ? (repeating + 1) * work.block_bytes : 0;
    return blocks_write(&job, &result, 1, request->path, &request->output, limits);
}
