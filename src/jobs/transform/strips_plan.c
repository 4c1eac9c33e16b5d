#include "base/checked.h"
#include "jobs/transform/strips.h"

enum {
    CACHED_STRIP_BYTES = 512 << 10,
    MOST_STRIP_BYTES = 4 << 20,
};

/* What a worker holds at once, if the axes are split here. */
static size_t split_cost(const recipe *item, size_t split) {
    const recipe outer = recipe_part(item, 0, split);
    const recipe inner = recipe_part(item, split, item->rank);
    const size_t width = size_min(WIDEST_VECTOR, recipe_input_elements(&inner));
    const size_t row_bytes = recipe_is_idle(&inner) ? 0 : recipe_peak_bytes(&inner);
    return size_max(size_mul(recipe_peak_bytes(&outer), width), row_bytes);
}

static size_t choose_split(const recipe *item) {
    size_t best = 1;
    for (size_t split = 2; split < item->rank; split++) {
        const size_t cost = split_cost(item, best);
        if (cost > CACHED_STRIP_BYTES && split_cost(item, split) < cost) {
            best = split;
        }
    }
    return best;
}

/* Where the order is free, the inner axes go last: writes to a file take turns, which leaves the
 * other threads time to compute. They go first if that leaves less to hold. */
static bool inner_goes_first(const recipe *item, const recipe *inner, bool turn) {
    if (item->kind != FFTK_C2C) {
        return recipe_inner_may_lead(item, item->rank - inner->rank) || recipe_is_idle(inner);
    }
    return turn || recipe_output_elements(inner) < recipe_input_elements(inner);
}

/* A row is turned whole, and one that comes last must fit the place that it had. */
static bool can_turn(const recipe *item, const recipe *inner, bool inner_first, size_t budget) {
    if (!inner_first) {
        return item->kind == FFTK_R2C &&
               recipe_output_elements(inner) == recipe_input_elements(inner);
    }
    return inner->rank == 1 || !recipe_is_idle(inner) ||
           recipe_peak_bytes(inner) <= size_min(MOST_STRIP_BYTES, budget / 2);
}

/* A strip that stays in cache, or else a vector's width, or else one contiguous column. */
static size_t cached_width(size_t column_bytes) {
    const size_t width = items_in_block(column_bytes, CACHED_STRIP_BYTES);
    if (width >= WIDEST_VECTOR) {
        return width;
    }
    return column_bytes <= MOST_STRIP_BYTES / WIDEST_VECTOR ? WIDEST_VECTOR : 1;
}

static size_t row_memory(const recipe *item, const strips_plan *plan) {
    const recipe inner = recipe_part(item, plan->split, item->rank);
    return recipe_is_idle(&inner) ? 0 : step_memory(&inner, 1);
}

static size_t strip_memory(const recipe *item, const strips_plan *plan) {
    const recipe strip = recipe_across(item, plan->split, plan->grid.width);
    return step_memory(&strip, 1);
}

static bool fit_memory(const recipe *item, size_t budget, strips_plan *plan) {
    plan->grid.in_memory = true;
    plan->grid.width = size_min(plan->grid.columns, cached_width(plan->grid.column_bytes));
    plan->band_bytes = BLOCK_BYTES;
    const size_t worker = size_max(row_memory(item, plan), strip_memory(item, plan));
    return size_add(grid_memory_bytes(&plan->grid), worker) <= budget;
}

static bool fit_disk(const recipe *item, size_t budget, strips_plan *plan) {
    grid_shape *shape = &plan->grid;
    shape->in_memory = false;
    plan->band_bytes = grid_file_tile(grid_disk_bytes(shape), budget);
    shape->width = size_min(shape->columns, items_in_block(shape->column_bytes, plan->band_bytes));
    while (shape->width > 0 && strip_memory(item, plan) > budget) {
        shape->width /= 2;
    }
    plan->long_columns = shape->width == 0;
    plan->turned = plan->turned && (plan->inner_first || !plan->long_columns);
    shape->width = size_max(shape->width, 1);
    const bool rows_fit = row_memory(item, plan) <= budget;
    if (!rows_fit || !plan->long_columns) {
        return rows_fit;
    }
    const recipe column = recipe_part(item, 0, plan->split);
    return column.rank == 1 && recipe_transforms(&column) &&
           long_choose(&column, budget, &plan->column);
}

/* All but the shape of the strips. */
static strips_plan split_at(const recipe *item, size_t split, size_t budget, bool turn) {
    const recipe outer = recipe_part(item, 0, split);
    const recipe inner = recipe_part(item, split, item->rank);
    const bool inner_first = inner_goes_first(item, &inner, turn);
    return (strips_plan){
        .split = split,
        .inner_first = inner_first,
        .turned = turn && can_turn(item, &inner, inner_first, budget),
        .grid.columns =
            inner_first ? recipe_output_elements(&inner) : recipe_input_elements(&inner),
        .grid.column_bytes = recipe_peak_bytes(&outer),
    };
}

bool strips_choose(const recipe *item, size_t budget, bool may_hold, bool turn, strips_plan *plan) {
    *plan = split_at(item, choose_split(item), budget, turn);
    return (may_hold && fit_memory(item, budget, plan)) || fit_disk(item, budget, plan);
}

bool strips_hold_batch(const recipe *batch, size_t split, size_t budget, strips_plan *plan) {
    *plan = split_at(batch, split, budget, true);
    /* The sink sends a few columns straight to their places. */
    return plan->turned && plan->grid.columns > WIDEST_VECTOR && fit_memory(batch, budget, plan);
}
