#include "jobs/transform/execute.h"

#include "base/checked.h"
#include "jobs/transform/route.h"

typedef struct {
    layout result;
    inlet in;
    route way;
} execution;

static layout result_layout(const recipe *asked, bool real_part, const layout *given) {
    layout result = *given;
    result.type = recipe_output_type(asked);
    result.type.is_complex = result.type.is_complex && !real_part;
    for (size_t axis = 0; axis < asked->rank; axis++) {
        const recipe_axis *planned = &asked->axes[axis];
        if (!recipe_axis_is_idle(planned)) {
            result.shape[axis] = planned->after.to_length;
        }
    }
    return result;
}

/* The axes as they are stored, without the idle ones of length 1. */
static recipe stored_recipe(const recipe *asked, const layout *given) {
    recipe stored = *asked;
    stored.rank = 0;
    for (size_t position = 0; position < asked->rank; position++) {
        const size_t axis = layout_stored_axis(given, position);
        if (axis == asked->halved) {
            stored.halved = stored.rank;
        }
        if (!recipe_axis_is_idle(&asked->axes[axis])) {
            stored.axes[stored.rank++] = asked->axes[axis];
        } else if (given->shape[axis] != 1) {
            stored.axes[stored.rank++] = recipe_idle_axis(given->shape[axis]);
        }
    }
    return stored;
}

/* What --size cuts from the outermost axis of a large item need not be read, let alone held. */
static void crop_while_reading(recipe *stored, const recipe *item, inlet *in) {
    if (recipe_is_idle(item)) {
        return;
    }
    placement *move = &stored->axes[stored->rank - item->rank].before;
    const size_t elements = recipe_input_elements(item);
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

static bool choose(execution *run, const recipe *stored, const transform_io *io) {
    const storage_order file_order = sink_file_order(&io->target->request);
    const bool reorders = file_order != run->result.order && layout_order_matters(&run->result);
    route *way = &run->way;
    if (!route_choose(stored, 1, io->limits->memory, reorders, way)) {
        return false;
    }
    if (inlet_is_seekable(&run->in)) {
        route_use_seeking(way);
    }
    if (reorders) {
        route_turn_batch(way, stored, io->limits->memory);
    }
    if (route_turns(way)) {
        run->result.order = file_order;
    }
    return true;
}

static bool plan_execution(const recipe *asked, bool real_part, source *input,
                           const transform_io *io, execution *run) {
    const source_info *info = source_describe(input);
    report *problems = io->limits->report;
    *run = (execution){.result = result_layout(asked, real_part, &info->layout),
                       .in = {recipe_input_type(asked), .input = input}};
    if (layout_elements(&run->result) == 0) {
        return true;
    }
    recipe stored = stored_recipe(asked, &info->layout);
    recipe item = stored;
    const size_t items = route_peel(&item, 1);
    if (size_mul(items == LENGTH_UNKNOWN ? 1 : items, recipe_peak_bytes(&item)) > PTRDIFF_MAX) {
        return report_fail(problems, "%s: the transform is too large; lower --size", info->name);
    }
    crop_while_reading(&stored, &item, &run->in);
    if (!choose(run, &stored, io)) {
        return report_fail(problems, "%s: the transform is too large for a --memory of %zu KiB",
                           info->name, io->limits->memory >> 10);
    }
    return spool_check_room(run->way.disk_bytes, io->limits);
}

bool execute_recipe(const recipe *asked, bool real_part, source *input, const transform_io *io) {
    execution run;
    if (!plan_execution(asked, real_part, input, io, &run)) {
        return false;
    }
    if (run.way.seeks && !source_is_seekable(input) &&
        !(source_settle(input) && plan_execution(asked, real_part, input, io, &run))) {
        return false;
    }
    outlet out = {recipe_output_type(asked), .real_part = real_part};
    if (!sink_open(io->target->path, &io->target->request, &run.result, io->limits, &out.output)) {
        return false;
    }
    const leg ends = {io->limits, io->plans, &run.in, &out, .progress_share = 1};
    if (!sink_check_room(out.output, run.way.disk_bytes) ||
        (run.way.items > 0 && !route_run(&run.way, &ends)) || !inlet_drain(&run.in)) {
        sink_abandon(out.output);
        return false;
    }
    return sink_commit(out.output);
}
