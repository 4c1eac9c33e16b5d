/* One short complex transform of rows·columns points, with one butterfly each way. Small powers of
 * two have kernels of their own: there, calls and loops would take as long as the arithmetic. */
#include <math.h>

#include "fft/checked.h"
#include "fft/lanes/radices.h"
#include "fft/steps/step.h"

typedef struct {
    step base;
    tile_kernel *whole;
    two_pass_kernels passes;
    size_t rows, columns;
    bool inverse;
    const void *twiddles;
} tile_step;

static void run_whole(const step *base, const void *in, void *out, void *work, size_t count) {
    (void)work;
    const tile_step *self = (const tile_step *)base;
    for (size_t offset = 0; offset < count * base->in_bytes; offset += base->in_bytes) {
        self->whole((const char *)in + offset, (char *)out + offset, self->twiddles);
    }
}

static void run_passes(const step *base, const void *in, void *out, void *work, size_t count) {
    const tile_step *self = (const tile_step *)base;
    for (size_t offset = 0; offset < count * base->in_bytes; offset += base->in_bytes) {
        self->passes.first((const char *)in + offset, work, self->twiddles, self->columns,
                           self->inverse);
        self->passes.second(work, (char *)out + offset, self->rows, self->inverse);
    }
}

static const void *build_twiddles(planner *plan, const problem *task, const kernel_table *kernels,
                                  size_t rows) {
    const size_t half = half_lanes(kernels);
    const size_t columns = task->length / rows;
    const size_t pieces = size_ceil_div(columns, half);
    void *table = planner_table(plan, pieces * rows, element_bytes(kernels));
    root_table roots;
    if (!planner_roots(plan, task->length, &roots)) {
        return NULL;
    }
    for (size_t piece = 0; piece < pieces; piece++) {
        for (size_t i = 0; i < half; i++) {
            const size_t column = size_min(piece * half, columns - half) + i;
            for (size_t row = 0; row < rows; row++) {
                const root value = root_scaled(
                    root_directed(roots_get(&roots, row * column), task->inverse), task->scale);
                put_lane(kernels, table, piece * rows + row, 2 * i, (root){value.re, -value.im});
                put_lane(kernels, table, piece * rows + row, 2 * i + 1, value);
            }
        }
    }
    roots_destroy(&roots);
    return table;
}

static const step *build_whole(planner *plan, const problem *task, const recipe *chosen) {
    const tile_kernels *tile = &chosen->kernels->tiles[chosen->factor];
    tile_step *self = planner_node(plan, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    self->base = step_for(task, chosen->kernels, run_whole, 0);
    self->whole = task->inverse ? tile->inverse : tile->forward;
    self->twiddles = build_twiddles(plan, task, chosen->kernels, tile->rows);
    return &self->base;
}

static const step *build_passes(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const size_t rows = chosen->factor;
    const size_t columns = task->length / rows;
    tile_step *self = planner_node(plan, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    const size_t turned = size_round_up(rows, half_lanes(kernels)) * columns;
    self->base = step_for(task, kernels, run_passes, work_part(turned, complex_bytes(kernels)));
    self->passes =
        (two_pass_kernels){kernels->two_pass[rows].first, kernels->two_pass[columns].second};
    self->rows = rows;
    self->columns = columns;
    self->inverse = task->inverse;
    self->twiddles = build_twiddles(plan, task, kernels, rows);
    return &self->base;
}

static double passes_cost(const kernel_table *kernels, size_t rows, size_t columns) {
    const size_t half = half_lanes(kernels);
    const double turning = (1 + 0.3 * log2((double)half)) * (double)size_round_up(rows, half);
    const double cycles =
        (paired_butterfly_cost(rows) + turning) * (double)size_ceil_div(columns, half) +
        paired_butterfly_cost(columns) * (double)size_ceil_div(rows, half);
    /* The twiddles take twice the room of the signal, which is there three times. */
    const double sweeps = 4 * sweep_cost(kernels, 5 * rows * columns * complex_bytes(kernels));
    return vector_cost(kernels, cycles) +
           sweeps * (double)size_ceil_div(rows * columns, kernels->lanes) + 25;
}

void tile_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                recipe *best) {
    (void)plan;
    if (task->kind != FFTK_C2C || task->inner != 1) {
        return;
    }
    for (size_t shape = 0; shape < TILE_SHAPES; shape++) {
        const tile_kernels *tile = &kernels->tiles[shape];
        if (tile->rows * tile->columns == task->length) {
            const double cost = passes_cost(kernels, tile->rows, tile->columns) - 20;
            recipe_offer(best, (recipe){cost, build_whole, kernels, shape});
        }
    }
    for (size_t rows = 2; rows <= MAX_FIXED_RADIX; rows++) {
        const size_t columns = task->length / rows;
        if (rows * columns == task->length && columns <= MAX_FIXED_RADIX &&
            kernels->two_pass[rows].first != NULL && kernels->two_pass[columns].first != NULL) {
            recipe_offer(
                best, (recipe){passes_cost(kernels, rows, columns), build_passes, kernels, rows});
        }
    }
}
