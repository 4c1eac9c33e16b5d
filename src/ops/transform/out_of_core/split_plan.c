#include "base/checked.h"
#include "ops/transform/out_of_core/split.h"

enum {
    CACHED_STRIPE_BYTES = 512 << 10,
    MOST_STRIPE_BYTES = 4 << 20,
};

/* What a worker holds at once, if the axes are split here. */
static size_t split_cost(const operation *item, size_t first_inner) {
    const operation outer = operation_part(item, 0, first_inner);
    const operation inner = operation_part(item, first_inner, item->rank);
    const size_t width = size_min(WIDEST_VECTOR, operation_input_elements(&inner));
    const size_t row_bytes = operation_is_idle(&inner) ? 0 : operation_peak_bytes(&inner);
    return size_max(size_mul(operation_peak_bytes(&outer), width), row_bytes);
}

static size_t choose_split(const operation *item) {
    size_t best = 1;
    for (size_t first_inner = 2; first_inner < item->rank; first_inner++) {
        const size_t cost = split_cost(item, best);
        if (cost > CACHED_STRIPE_BYTES && split_cost(item, first_inner) < cost) {
            best = first_inner;
        }
    }
    return best;
}

/* Where the order is free, the inner axes go last: writes to a file go one at a time, which leaves
 * the other threads time to compute. They go first if that leaves less to hold. */
static bool inner_goes_first(const operation *item, const operation *inner, bool reorder) {
    if (kind_is_halved(item->kind)) {
        return operation_inner_may_lead(item, item->rank - inner->rank) || operation_is_idle(inner);
    }
    return reorder || operation_output_elements(inner) < operation_input_elements(inner);
}

/* A row is reordered whole, and one that comes last must fit the place that it had. */
static bool can_reorder(const operation *item, const operation *inner, bool inner_first,
                        size_t budget) {
    if (!inner_first) {
        return item->kind == FFTK_R2C &&
               operation_output_elements(inner) == operation_input_elements(inner);
    }
    return inner->rank == 1 || !operation_is_idle(inner) ||
           operation_peak_bytes(inner) <= size_min(MOST_STRIPE_BYTES, budget / 2);
}

/* A stripe that stays in cache, or else a vector's width, or else one contiguous column. */
static size_t cached_width(size_t column_bytes) {
    const size_t width = items_in_block(column_bytes, CACHED_STRIPE_BYTES);
    if (width >= WIDEST_VECTOR) {
        return width;
    }
    return column_bytes <= MOST_STRIPE_BYTES / WIDEST_VECTOR ? WIDEST_VECTOR : 1;
}

static size_t row_memory(const operation *item, const split_plan *plan) {
    const operation inner = operation_part(item, plan->first_inner, item->rank);
    return operation_is_idle(&inner) ? 0 : operation_memory(&inner, 1);
}

static size_t stripe_memory(const operation *item, const split_plan *plan) {
    const operation stripe = operation_across(item, plan->first_inner, plan->grid.width);
    return operation_memory(&stripe, 1);
}

static bool fit_memory(const operation *item, size_t budget, split_plan *plan) {
    plan->grid.in_memory = true;
    plan->grid.width = size_min(plan->grid.columns, cached_width(plan->grid.column_bytes));
    plan->slab_bytes = grid_memory_slab(&plan->grid, BLOCK_BYTES);
    const size_t worker = size_max(row_memory(item, plan), stripe_memory(item, plan));
    return size_add(grid_memory_bytes(&plan->grid), worker) <= budget;
}

static bool fit_disk(const operation *item, size_t budget, split_plan *plan) {
    grid_shape *shape = &plan->grid;
    shape->in_memory = false;
    plan->slab_bytes = grid_file_tile(grid_disk_bytes(shape), budget);
    shape->width = size_min(shape->columns, items_in_block(shape->column_bytes, plan->slab_bytes));
    while (shape->width > 0 && stripe_memory(item, plan) > budget) {
        shape->width /= 2;
    }
    plan->long_columns = shape->width == 0;
    plan->reordered = plan->reordered && (plan->inner_first || !plan->long_columns);
    shape->width = size_max(shape->width, 1);
    const bool rows_fit = row_memory(item, plan) <= budget;
    if (!rows_fit || !plan->long_columns) {
        return rows_fit;
    }
    const operation column = operation_part(item, 0, plan->first_inner);
    return column.rank == 1 && operation_transforms(&column) &&
           long_choose(&column, budget, &plan->column);
}

/* All but the shape of the stripes. */
static split_plan split_at(const operation *item, size_t first_inner, size_t budget, bool reorder) {
    const operation outer = operation_part(item, 0, first_inner);
    const operation inner = operation_part(item, first_inner, item->rank);
    const bool inner_first = inner_goes_first(item, &inner, reorder);
    return (split_plan){
        .first_inner = first_inner,
        .inner_first = inner_first,
        .reordered = reorder && can_reorder(item, &inner, inner_first, budget),
        .grid.columns =
            inner_first ? operation_output_elements(&inner) : operation_input_elements(&inner),
        .grid.column_bytes = operation_peak_bytes(&outer),
        .grid.sharers = item->sharers,
    };
}

bool split_choose(const operation *item, size_t budget, bool may_hold, bool reorder,
                  split_plan *plan) {
    *plan = split_at(item, choose_split(item), budget, reorder);
    return (may_hold && fit_memory(item, budget, plan)) || fit_disk(item, budget, plan);
}

bool split_hold_batch(const operation *batch, size_t first_inner, size_t budget, split_plan *plan) {
    *plan = split_at(batch, first_inner, budget, true);
    /* The sink sends a few columns straight to their places. */
    return plan->reordered && plan->grid.columns > WIDEST_VECTOR && fit_memory(batch, budget, plan);
}
