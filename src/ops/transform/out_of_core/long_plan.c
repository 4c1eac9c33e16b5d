#include <math.h>

#include "base/checked.h"
#include "ops/transform/out_of_core/cosine_edges.h"
#include "ops/transform/out_of_core/long.h"

enum {
    /* Rows of this much are taken whatever the budget: it is less than the program itself. */
    LEAST_BUDGET = 1 << 20,
    MEMORY_TILE = 512 << 10,
    /* A group copies each slab several times, which is cheaper in longer runs. */
    SHARED_TILE = 2 << 20,
    TILES_IN_SHARE = 64,
    /* The rows may be this many times as long as those of a square. Longer ones still beat a chirp,
     * but must leave most of the budget to the stripes. */
    MOST_SKEW = 16,
    LONG_ROWS_IN_BUDGET = 3,
};

static size_t line_memory(const operation *line, size_t size) {
    const operation plain = {.type = line->type, .rank = 1, .axes = {operation_plain_axis(size)}};
    return operation_memory(&plain, 1);
}

static size_t matrix_memory(const operation *line, size_t rows, size_t columns) {
    return size_max(line_memory(line, rows), line_memory(line, columns));
}

static bool has_small_factors(size_t number) {
    for (size_t factor = 2; factor <= 5; factor++) {
        while (number % factor == 0) {
            number /= factor;
        }
    }
    return number == 1;
}

static bool factorise(const operation *line, size_t budget, size_t allowed, long_plan *plan) {
    const size_t size = line->axes[0].size;
    const size_t side = (size_t)sqrt((double)size);
    for (size_t rows = side; rows > 0; rows--) {
        const bool is_skewed = rows <= side / MOST_SKEW;
        const size_t memory = size % rows == 0 ? matrix_memory(line, rows, size / rows) : SIZE_MAX;
        if (is_skewed ? memory <= budget / LONG_ROWS_IN_BUDGET : memory <= allowed) {
            *plan = (long_plan){.rows = rows,
                                .grid.columns = size / rows,
                                .row_plan_bytes = is_skewed ? memory : 0};
            return true;
        }
    }
    return false;
}

static bool pad_for_chirp(const operation *line, size_t budget, long_plan *plan) {
    const size_t least = size_mul(2, line->axes[0].size) - 1;
    size_t rows = 1;
    while (rows <= least / rows / 4) {
        rows *= 2;
    }
    size_t columns = size_ceil_div(least, rows);
    while (!has_small_factors(columns)) {
        columns++;
    }
    *plan = (long_plan){.rows = rows, .chirped = true, .grid.columns = columns};
    return matrix_memory(line, rows, columns) <= budget;
}

static void cut_into_tiles(const operation *line, size_t tile, long_plan *plan) {
    const size_t element_size = dtype_size(line->type);
    grid_shape *shape = &plan->grid;
    shape->width = size_min(shape->columns, items_in_block(shape->column_bytes, tile));
    if (long_is_folded(line, plan)) {
        shape->width = size_round_up(shape->width, 2);
    }
    tile = shape->in_memory ? grid_memory_slab(shape, tile) : tile;
    plan->slab_rows = size_min(plan->rows, items_in_block(shape->columns * element_size, tile));
}

static size_t memory_tile(const operation *line) {
    const size_t share = line->sharers > 1 ? operation_peak_bytes(line) / line->sharers : 0;
    return size_max(MEMORY_TILE, size_min(SHARED_TILE, share / TILES_IN_SHARE));
}

static bool choose_for_fourier(const operation *line, size_t budget, long_plan *plan) {
    const size_t element_size = dtype_size(line->type);
    const size_t allowed = size_max(budget, LEAST_BUDGET);
    const double least_row_bytes = sqrt((double)line->axes[0].size) * (double)element_size;
    if (least_row_bytes > (double)allowed ||
        !(factorise(line, budget, allowed, plan) || pad_for_chirp(line, allowed, plan))) {
        return false;
    }
    grid_shape *shape = &plan->grid;
    shape->column_bytes =
        (long_is_folded(line, plan) ? plan->rows / 2 + 1 : plan->rows) * element_size;
    shape->sharers = line->sharers;
    shape->in_memory = true;
    cut_into_tiles(line, memory_tile(line), plan);
    const size_t held = size_mul(grid_memory_bytes(shape), plan->chirped ? 2 : 1);
    const size_t worker = matrix_memory(line, plan->rows, shape->columns) + 2 * memory_tile(line);
    if (size_add(held, worker + plan->row_plan_bytes) > budget) {
        shape->in_memory = false;
        cut_into_tiles(line, grid_file_tile(grid_disk_bytes(shape), budget - plan->row_plan_bytes),
                       plan);
    }
    return true;
}

bool long_choose(const operation *line, size_t budget, long_plan *plan) {
    if (!kind_is_real_to_real(line->kind)) {
        return choose_for_fourier(line, budget, plan);
    }
    operation core = cosine_core(line);
    core.sharers = line->sharers;
    if (!choose_for_fourier(&core, budget, plan)) {
        return false;
    }
    plan->core_bytes = size_mul(operation_peak_bytes(&core), line->type.is_complex ? 2 : 1);
    return true;
}

size_t long_disk_bytes(const long_plan *plan) {
    return size_add(size_mul(grid_disk_bytes(&plan->grid), plan->chirped ? 2 : 1),
                    plan->core_bytes);
}

bool long_seeks(const operation *line) {
    const placement *move = &line->axes[0].before;
    return line->kind == FFTK_C2R || kind_is_real_to_real(line->kind) ||
           move->count > move->from_length - move->from || move->count > move->to_length - move->to;
}
