#include "ops/transform/execute.h"

#include "base/checked.h"
#include "base/group.h"
#include "data/store.h"
#include "ops/old/deliver.h"
#include "ops/transform/route.h"

/* A rank's budget is twice its share of the tensor, and this much. */
enum { RANK_EXTRA_BYTES = 6 << 20 };

typedef struct {
    resources limits;
    layout result;
    inlet in;
    route way;
} execution;

static layout result_layout(const operation *asked, bool real_part, const layout *given) {
    layout result = *given;
    result.type = operation_output_type(asked);
    result.type.is_complex = result.type.is_complex && !real_part;
    for (size_t axis = 0; axis < asked->rank; axis++) {
        const operation_axis *planned = &asked->axes[axis];
        if (!operation_axis_is_idle(planned)) {
            result.shape[axis] = planned->after.to_length;
        }
    }
    return result;
}

/* The axes as they are stored, without the idle ones of length 1. */
static operation stored_operation(const operation *asked, const layout *given) {
    operation stored = *asked;
    stored.rank = 0;
    for (size_t position = 0; position < asked->rank; position++) {
        const size_t axis = layout_stored_axis(given, position);
        if (axis == asked->halved) {
            stored.halved = stored.rank;
        }
        if (!operation_axis_is_idle(&asked->axes[axis])) {
            stored.axes[stored.rank++] = asked->axes[axis];
        } else if (given->shape[axis] != 1) {
            stored.axes[stored.rank++] = operation_idle_axis(given->shape[axis]);
        }
    }
    return stored;
}

/* What --size cuts from the outermost axis of a large item need not be read, let alone held. */
static void crop_while_reading(operation *stored, const operation *item, inlet *in) {
    if (operation_is_idle(item)) {
        return;
    }
    placement *move = &stored->axes[stored->rank - item->rank].before;
    const size_t elements = operation_input_elements(item);
    if (move->count < move->from_length && move->count <= move->from_length - move->from &&
        elements > BLOCK_BYTES / dtype_size(in->type)) {
        const size_t step = elements / move->from_length;
        in->period = elements;
        in->skipped = move->from * step;
        in->kept = move->count * step;
        move->from_length = move->count;
        move->from = 0;
    }
}

static void share_among_ranks(operation *stored, resources *limits) {
    stored->sharers = limits->group->size;
    const size_t share = operation_peak_bytes(stored) / stored->sharers;
    limits->memory = size_min(limits->memory, size_add(size_mul(2, share), RANK_EXTRA_BYTES));
}

static bool choose(execution *run, const operation *stored, const destination *target) {
    const storage_order file_order = old_order(target);
    const bool reorders = file_order != run->result.order && layout_order_matters(&run->result);
    route *way = &run->way;
    if (!route_choose(stored, 1, run->limits.memory, reorders, way)) {
        return false;
    }
    if (inlet_is_seekable(&run->in)) {
        route_use_seeking(way);
    }
    if (reorders) {
        route_reorder_batch(way, stored, run->limits.memory);
    }
    if (route_reorders(way)) {
        run->result.order = file_order;
    }
    return true;
}

static bool plan_execution(const operation *asked, bool real_part, stream *input,
                           const destination *target, execution *run) {
    report *problems = input->limits->report;
    *run = (execution){
        .limits = *input->limits,
        .result = result_layout(asked, real_part, &input->layout),
        .in = {operation_input_type(asked), .input = input, .exponent = asked->input_exponent}};
    if (layout_elements(&run->result) == 0) {
        return true;
    }
    operation stored = stored_operation(asked, &input->layout);
    operation item = stored;
    const size_t items = route_peel(&item, 1);
    if (size_mul(items == LENGTH_UNKNOWN ? 1 : items, operation_peak_bytes(&item)) > PTRDIFF_MAX) {
        return report_fail(problems, "%s: the transform is too large; lower --size", input->name);
    }
    crop_while_reading(&stored, &item, &run->in);
    if (run->limits.group != NULL) {
        share_among_ranks(&stored, &run->limits);
    }
    if (!choose(run, &stored, target)) {
        return report_fail(problems, "%s: the transform is too large for a --memory of %zu KiB",
                           input->name, run->limits.memory >> 10);
    }
    return spool_check_room(run->way.disk_bytes, input->limits);
}

bool read_to_end(stream *input) {
    return stream_is_seekable(input) || stream_skip(input, SIZE_MAX);
}

typedef struct {
    execution *run;
    outlet *out;
    stream *input;
} pouring;

static bool pour_result(const void *context, sink *output) {
    const pouring *job = context;
    execution *run = job->run;
    job->out->output = output;
    const portion ends = {&run->limits, &run->in, job->out, .progress_share = 1};
    return sink_check_room(output, run->way.disk_bytes) &&
           (run->way.items == 0 || route_run(&run->way, &ends)) && read_to_end(job->input);
}

bool execute_operation(const operation *asked, bool real_part, stream *input,
                       const destination *target) {
    execution run;
    if (!plan_execution(asked, real_part, input, target, &run)) {
        return false;
    }
    const bool jumps =
        run.way.seeks || (run.way.method != METHOD_BATCHES && stream_is_seekable(input));
    if (jumps && input->access != ACCESS_ANYWHERE &&
        !(stream_settle(input) && plan_execution(asked, real_part, input, target, &run))) {
        return false;
    }
    outlet out = {operation_output_type(asked), .real_part = real_part,
                  .exponent = asked->output_exponent, .problems = run.limits.report};
    return old_produce(target, &run.result, target->into != NULL ? input->limits : &run.limits,
                       pour_result, &(pouring){&run, &out, input});
}
