#include "ops/transform/execute.h"

#include "base/arena.h"
#include "base/checked.h"
#include "base/group.h"
#include "data/store.h"
#include "ops/transform/batches.h"
#include "ops/transform/route.h"

/* A rank's budget is twice its share of the tensor, and this much. */
enum { RANK_EXTRA_BYTES = 6 << 20 };

typedef struct {
    resources limits;
    layout result;
    inlet in;
    outlet out;
    route way;
} execution;

static layout result_layout(const operation *asked, const layout *given) {
    layout result = *given;
    result.type = operation_output_type(asked);
    result.type.is_complex = result.type.is_complex && !asked->keeps_real_part;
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

static bool choose(execution *run, const operation *stored, storage_order order) {
    const bool reorders = order != run->result.order && layout_order_matters(&run->result);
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
        run->result.order = order;
    }
    return true;
}

static bool plan_execution(const operation *asked, stream *input, storage_order order,
                           execution *run) {
    report *problems = input->limits->report;
    *run = (execution){
        .limits = *input->limits,
        .result = result_layout(asked, &input->layout),
        .in = {operation_input_type(asked), .input = input, .exponent = asked->input_exponent},
        .out = {operation_output_type(asked), .real_part = asked->keeps_real_part,
                .exponent = asked->output_exponent, .problems = problems}};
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
    if (!choose(run, &stored, order)) {
        return report_fail(problems, "%s: the transform is too large for a --memory of %zu KiB",
                           input->name, run->limits.memory >> 10);
    }
    return spool_check_room(run->way.disk_bytes, input->limits);
}

static bool pour_result(stream *self, sink *output) {
    execution *run = *(execution **)self->state;
    run->out.output = output;
    const portion ends = {&run->limits, &run->in, &run->out, .progress_share = 1};
    return sink_check_room(output, run->way.disk_bytes) && route_run(&run->way, &ends) &&
           inlet_read_rest(&run->in);
}

static bool wrap(stream *self, const stream_methods *methods, execution *run) {
    execution **state = (execution **)stream_wrap(self, methods, sizeof(execution *));
    if (state != NULL) {
        *state = run;
    }
    return state != NULL;
}

static bool reads_out_of_order(const execution *run) {
    return run->way.seeks || (run->way.method != METHOD_BATCHES && inlet_is_seekable(&run->in));
}

/* Gives the plan, or NULL. */
static execution *show_poured(stream *self, const operation *asked, storage_order order) {
    static const stream_methods methods = {.pour = pour_result};
    execution *run = arena_allocate(self->limits, 1, sizeof *run);
    if (run == NULL || (self->access == ACCESS_POURED && !stream_settle(self)) ||
        !plan_execution(asked, self, order, run)) {
        return NULL;
    }
    if (reads_out_of_order(run) && self->access != ACCESS_ANYWHERE &&
        !(stream_settle(self) && plan_execution(asked, self, order, run))) {
        return NULL;
    }
    if (!wrap(self, &methods, run)) {
        return NULL;
    }
    run->in.input = self->inner;
    self->layout = run->result;
    self->access = ACCESS_POURED;
    for (size_t axis = 0; axis < asked->rank; axis++) {
        if (!operation_axis_is_idle(&asked->axes[axis])) {
            self->labels.axes[axis] = (axis_label){0};
        }
    }
    if (run->limits.group != NULL) {
        self->limits = &run->limits; /* the sink keeps to the rank's budget too */
    }
    return run;
}

static bool fetch_batches(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    return stream_fetch(self->inner, self->layout.type, elements, first, count, got);
}

static size_t results_ready(const stream *self) {
    const execution *run = *(execution **)self->state;
    return batches_ready(&run->way.item, run->way.items, &run->in, self->position);
}

/* Pouring still takes the route, which shares the reading and writing of large items too. */
bool transform_stream(stream *self, const operation *asked, storage_order order) {
    static const stream_methods methods = {
        .fetch = fetch_batches, .ready = results_ready, .pour = pour_result};
    execution *run = show_poured(self, asked, order);
    if (run == NULL || run->way.method != METHOD_BATCHES || run->way.items == 0 ||
        run->limits.group != NULL) {
        return run != NULL;
    }
    const portion ends = {.limits = &run->limits, .in = &run->in, .out = &run->out};
    return batches_show(self, &run->way.item, run->way.items, &ends) && wrap(self, &methods, run);
}

bool transform_and_settle(stream *self, const operation *asked, storage_order order) {
    return show_poured(self, asked, order) != NULL && stream_settle(self);
}
