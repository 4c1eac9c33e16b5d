#include <math.h>

#include "base/checked.h"
#include "jobs/transform/out_of_core/long.h"

enum {
    /* Rows of this much are taken whatever the budget: it is less than the program itself. */
    LEAST_BUDGET = 1 << 20,
    MEMORY_TILE = 512 << 10,
    /* The rows may be this many times as long as those of a square. */
    MOST_SKEW = 16,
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

static bool factorise(const operation *line, size_t budget, long_plan *plan) {
    const size_t size = line->axes[0].size;
    const size_t side = (size_t)sqrt((double)size);
    for (size_t rows = side; rows > side / MOST_SKEW; rows--) {
        if (size % rows == 0 && matrix_memory(line, rows, size / rows) <= budget) {
            *plan = (long_plan){.rows = rows, .grid.columns = size / rows};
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

static void cut_into_tiles(size_t element_size, size_t tile, long_plan *plan) {
    grid_shape *shape = &plan->grid;
    shape->width = size_min(shape->columns, items_in_block(shape->column_bytes, tile));
    plan->slab_rows = size_min(plan->rows, items_in_block(shape->columns * element_size, tile));
}

bool long_choose(const operation *line, size_t budget, long_plan *plan) {
    const size_t element_size = dtype_size(line->type);
    const size_t allowed = size_max(budget, LEAST_BUDGET);
    const double least_row_bytes = sqrt((double)line->axes[0].size) * (double)element_size;
    if (least_row_bytes > (double)allowed ||
        !(factorise(line, allowed, plan) || pad_for_chirp(line, allowed, plan))) {
        return false;
    }
    grid_shape *shape = &plan->grid;
    shape->column_bytes = plan->rows * element_size;
    shape->in_memory = true;
    cut_into_tiles(element_size, MEMORY_TILE, plan);
    const size_t held = size_mul(grid_memory_bytes(shape), plan->chirped ? 2 : 1);
    const size_t worker = matrix_memory(line, plan->rows, shape->columns) + 2 * (size_t)MEMORY_TILE;
    if (size_add(held, worker) > budget) {
        shape->in_memory = false;
        cut_into_tiles(element_size, grid_file_tile(grid_disk_bytes(shape), budget), plan);
    }
    return true;
}

size_t long_disk_bytes(const long_plan *plan) {
    return size_mul(grid_disk_bytes(&plan->grid), plan->chirped ? 2 : 1);
}

bool long_seeks(const operation *line) {
    const placement *move = &line->axes[0].before;
    return line->kind == FFTK_C2R || move->count > move->from_length - move->from ||
           move->count > move->to_length - move->to;
}
