#include "ops/transform/route.h"

#include "base/checked.h"
#include "data/run/headroom.h"
#include "ops/transform/awkward.h"
#include "ops/transform/batches.h"
#include "ops/transform/rotation.h"

/* A larger item of several axes is held once, in stripes, rather than twice by each worker. */
enum { MOST_BATCHED_BYTES = 4 << 20 };

typedef struct {
    route first, second;
    size_t between_bytes;
} chain;

size_t route_peel(operation *item, size_t items) {
    size_t first = 0;
    for (; first < item->rank && operation_axis_is_idle(&item->axes[first]); first++) {
        items = size_mul(items, item->axes[first].size);
    }
    *item = operation_part(item, first, item->rank);
    if (item->rank == 0) {
        item->axes[item->rank++] = operation_idle_axis(1);
    }
    return items;
}

/* A shift of the outermost axis alone is a longer shift of the elements. */
static void flatten_shift(operation *item) {
    const operation inner = operation_part(item, 1, item->rank);
    if (!operation_transforms(item) && operation_is_idle(&inner)) {
        const size_t step = operation_input_elements(&inner);
        const placement move = item->axes[0].before;
        const size_t length = move.count * step;
        item->rank = 1;
        item->axes[0] = operation_idle_axis(length);
        item->axes[0].before =
            (placement){length, length, length, move.from * step, move.to * step};
    }
}

static bool choose_chain(const operation *item, size_t budget, chain *links) {
    const operation inner = operation_part(item, 1, item->rank);
    const bool inner_first = operation_inner_may_lead(item, 1);
    const operation outer = operation_across(item, 1,
                                             inner_first ? operation_output_elements(&inner)
                                                         : operation_input_elements(&inner));
    const operation_axis *axis = &item->axes[0];
    const size_t rows = inner_first ? axis->before.from_length : axis->after.to_length;
    route *first = &links->first;
    if (operation_is_idle(&inner) ||
        !route_choose(&inner, rows, budget, false, inner_first ? first : &links->second) ||
        !route_choose(&outer, 1, budget, false, inner_first ? &links->second : first)) {
        return false;
    }
    links->between_bytes = size_mul(size_mul(first->items, operation_output_elements(&first->item)),
                                    dtype_size(item->type));
    return true;
}

static bool choose_for_line(size_t budget, route *chosen) {
    if (!operation_transforms(&chosen->item)) {
        chosen->method = METHOD_ROTATION;
        chosen->seeks = true;
        return true;
    }
    if (!long_choose(&chosen->item, budget, &chosen->line)) {
        return false;
    }
    chosen->method = METHOD_LONG;
    chosen->disk_bytes = long_disk_bytes(&chosen->line);
    chosen->seeks = long_seeks(&chosen->item) || chosen->items == LENGTH_UNKNOWN;
    return true;
}

bool route_choose(const operation *whole, size_t items, size_t budget, bool reorder,
                  route *chosen) {
    *chosen = (route){.method = METHOD_BATCHES, .item = *whole};
    operation *item = &chosen->item;
    chosen->items = route_peel(item, items);
    flatten_shift(item);
    if (awkward_suits(item, budget)) {
        chosen->method = METHOD_AWKWARD;
        chosen->deals = reorder && chosen->items == 1 && item->rank == 2;
        chosen->seeks = awkward_seeks(item) || chosen->items == LENGTH_UNKNOWN;
        return true;
    }
    const bool is_small = operation_peak_bytes(item) <= MOST_BATCHED_BYTES;
    const bool one_for_each_rank = item->sharers > 1 && chosen->items >= item->sharers;
    if (operation_is_idle(item) || ((is_small || item->rank == 1 || one_for_each_rank) &&
                                    operation_memory(item, 1) <= budget)) {
        return true;
    }
    if (item->rank == 1) {
        return choose_for_line(budget, chosen);
    }
    split_plan *split = &chosen->split;
    if (split_choose(item, budget, !is_small, reorder && chosen->items == 1, split)) {
        chosen->method = METHOD_SPLIT;
        chosen->disk_bytes = size_add(grid_disk_bytes(&split->grid),
                                      split->long_columns ? long_disk_bytes(&split->column) : 0);
        return true;
    }
    chain links;
    if (!choose_chain(item, budget, &links)) {
        return false;
    }
    chosen->method = METHOD_CHAIN;
    chosen->disk_bytes =
        size_add(links.between_bytes, size_max(links.first.disk_bytes, links.second.disk_bytes));
    chosen->seeks = links.first.seeks || chosen->items == LENGTH_UNKNOWN;
    return true;
}

bool route_reorders(const route *chosen) {
    return chosen->deals || (chosen->method == METHOD_SPLIT && chosen->split.reordered);
}

void route_reorder_batch(route *chosen, const operation *batch, size_t budget) {
    const bool is_large_batch = chosen->method == METHOD_BATCHES && chosen->items > 1 &&
                                operation_peak_bytes(batch) > MOST_BATCHED_BYTES;
    split_plan held;
    if (is_large_batch && chosen->items != LENGTH_UNKNOWN && operation_transforms(batch) &&
        split_hold_batch(batch, batch->rank - chosen->item.rank, budget, &held)) {
        *chosen = (route){METHOD_SPLIT, *batch, 1, .split = held};
    }
}

void route_use_seeking(route *chosen) {
    const operation *item = &chosen->item;
    if (item->rank == 1 && !operation_transforms(item) &&
        operation_peak_bytes(item) > BLOCK_BYTES) {
        chosen->method = METHOD_ROTATION;
    }
}

static bool run_chain(const route *chosen, const portion *ends) {
    chain links;
    spool *between = NULL;
    bool done = (choose_chain(&chosen->item, ends->limits->memory, &links) ||
                 report_no_memory(ends->limits->report)) &&
                spool_open(links.between_bytes, ends->limits, &between);
    inlet in = {chosen->item.type, .file = between};
    const outlet out = {chosen->item.type, .file = between};
    for (size_t index = 0; done && index < chosen->items; index++) {
        const portion part = portion_item(ends, &chosen->item, index, chosen->items);
        portion first = portion_share(&part, 0, 2);
        portion second = portion_share(&part, 1, 2);
        first.out = &out;
        first.out_first = 0;
        second.in = &in;
        second.in_first = 0;
        done = route_run(&links.first, &first) && route_run(&links.second, &second);
    }
    spool_close(between);
    return done;
}

static bool run_line_scaled(const route *chosen, portion line, int exponent) {
    inlet in = *line.in;
    outlet out = *line.out;
    in.exponent += exponent;
    out.exponent += exponent;
    out.problems = line.limits->report;
    line.in = &in;
    line.out = &out;
    return long_run(&chosen->item, &chosen->line, 1, &line);
}

/* The files between the passes hold sums that the norm has not yet brought down. A line is read
 * whole before any of it is written, so one that proves too large for them can start again. */
static bool run_long(const route *chosen, const portion *ends) {
    const operation *line = &chosen->item;
    const int bits = operation_growth(line) + HEADROOM_SPARE_BITS;
    for (size_t done = 0; done < chosen->items; done++) {
        portion rest = portion_item(ends, line, done, chosen->items);
        rest.progress_share *= (double)(chosen->items - done);
        size_alarm alarm = {.bits = bits};
        ends->in->alarm = &alarm;
        const bool well = long_run(line, &chosen->line, chosen->items - done, &rest);
        ends->in->alarm = NULL;
        const size_t place = atomic_load(&alarm.place);
        if (well || place == 0) {
            return well;
        }
        if (!inlet_is_seekable(ends->in) || ends->limits->group != NULL) {
            return report_fail(ends->limits->report,
                               "the values are too large for so long a transform in %s; %s",
                               dtype_name(line->type),
                               ends->limits->group != NULL ? "scale them down with mul"
                                                           : "give a file in place of the pipe");
        }
        done = (place - 1 - ends->in_first) / operation_input_elements(line);
        if (!run_line_scaled(chosen, portion_item(ends, line, done, chosen->items), bits)) {
            return false;
        }
    }
    return true;
}

bool route_run(const route *chosen, const portion *ends) {
    switch (chosen->method) {
    case METHOD_BATCHES:
        return batches_run(&chosen->item, chosen->items, ends);
    case METHOD_SPLIT:
        return split_run(&chosen->item, &chosen->split, chosen->items, ends);
    case METHOD_LONG:
        return run_long(chosen, ends);
    case METHOD_AWKWARD:
        return awkward_run(&chosen->item, chosen->items, chosen->deals, ends);
    case METHOD_ROTATION:
        return rotation_run(&chosen->item, chosen->items, ends);
    default:
        return run_chain(chosen, ends);
    }
}
