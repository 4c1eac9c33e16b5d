/* One short complex transform of rows·columns points, on interleaved numbers: one butterfly down
 * the columns, and one or two along the rows. It fills the vectors with half as many rows as the
 * core needs. The commonest lengths have kernels of their own: there, calls and loops would take as
 * long as the arithmetic. */
#include "base/checked.h"
#include "base/memory.h"
#include "fft/prefetch_line.h"
#include "fft/steps/step.h"

typedef struct {
    step base;
    tile_kernel *whole;
    tile_pass_kernels passes;
    tile_tables tile;
    size_t last_radix, at_once;
    bool is_stream;
} tile_step;

/* Items go through each pass together up to this size, which spreads the cost of the calls. */
enum { TRANSPOSED_BYTES = 4096 };

/* A stream of whole tiles is asked for in pieces of this size. */
enum { PREFETCHED_BYTES = 1024 };

/* A recipe's factor holds the rows and the groups as two digits. */
enum { DIGIT = MAX_FIXED_RADIX + 1 };

static void run_whole(const step *base, const void *in, void *out, void *work, size_t count) {
    (void)work;
    const tile_step *self = (const tile_step *)base;
    const size_t bytes = self->at_once * base->in_bytes;
    for (; self->is_stream && count >= 3 * self->at_once; count -= self->at_once) {
        for (size_t offset = 2 * bytes; offset < 3 * bytes; offset += CACHE_LINE) {
            prefetch_line((const char *)in + offset);
            prefetch_line((const char *)out + offset);
        }
        self->whole(in, out, self->at_once, self->tile.twiddles);
        in = (const char *)in + bytes;
        out = (char *)out + bytes;
    }
    self->whole(in, out, count, self->tile.twiddles);
}

static void run_passes(const step *base, const void *in, void *out, void *work, size_t count) {
    const tile_step *self = (const tile_step *)base;
    while (count > 0) {
        const size_t items = size_min(count, self->at_once);
        const char *next_in = (const char *)in + items * base->in_bytes;
        char *next_out = (char *)out + items * base->out_bytes;
        count -= items;
        self->passes.first(&self->tile, in, work, items,
                           self->is_stream && count >= items ? (upcoming){next_in, next_out}
                                                             : (upcoming){0});
        if (self->passes.middle != NULL) {
            self->passes.middle(&self->tile, work, items, self->last_radix);
        }
        self->passes.last(&self->tile, work, out, items);
        in = next_in;
        out = next_out;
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
            const size_t column = size_min(piece * half, size_max(columns, half) - half) + i;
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
    self->is_stream = is_stream(task, &self->base, MIDDLE_CACHE);
    self->at_once = size_ceil_div(PREFETCHED_BYTES, self->base.in_bytes);
    self->whole = task->inverse ? tile->inverse : tile->forward;
    self->tile.twiddles = build_twiddles(plan, task, chosen->kernels, tile->rows);
    return &self->base;
}

static const void *build_middle_twiddles(planner *plan, const kernel_table *kernels, size_t groups,
                                         size_t span, bool inverse) {
    void *table = planner_table(plan, (groups - 1) * span, complex_bytes(kernels));
    root_table roots;
    if (!planner_roots(plan, groups * span, &roots)) {
        return NULL;
    }
    for (size_t place = 0; place < span; place++) {
        for (size_t k = 1; k < groups; k++) {
            put_complex(kernels, table, place * (groups - 1) + k - 1,
                        root_directed(roots_get(&roots, place * k), inverse));
        }
    }
    roots_destroy(&roots);
    return table;
}

static const step *build_passes(planner *plan, const problem *task, const recipe *chosen) {
    const kernel_table *kernels = chosen->kernels;
    const size_t rows = chosen->factor % DIGIT;
    const size_t groups = chosen->factor / DIGIT;
    const size_t columns = task->length / rows;
    tile_step *self = planner_node(plan, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    const size_t transposed = size_round_up(rows, half_lanes(kernels)) * columns;
    const tile_pass_kernels *by_radix = kernels->tile_passes;
    self->at_once =
        size_max(size_min(task->items, TRANSPOSED_BYTES / complex_bytes(kernels) / transposed), 1);
    self->base = step_for(task, kernels, run_passes,
                          work_part(self->at_once * transposed, complex_bytes(kernels)));
    self->is_stream = is_stream(task, &self->base, MIDDLE_CACHE);
    self->last_radix = columns / groups;
    self->passes = (tile_pass_kernels){by_radix[rows].first, by_radix[groups].middle,
                                       by_radix[self->last_radix].last};
    self->tile = (tile_tables){
        rows,
        columns,
        groups,
        task->inverse,
        build_twiddles(plan, task, kernels, rows),
        groups > 1 ? build_middle_twiddles(plan, kernels, groups, self->last_radix, task->inverse)
                   : NULL};
    return &self->base;
}

static void offer_rows(const kernel_table *kernels, size_t rows, size_t columns, recipe *best) {
    const tile_pass_kernels *by_radix = kernels->tile_passes;
    for (size_t last = 2; last <= MAX_FIXED_RADIX; last++) {
        const size_t groups = columns / last;
        if (groups * last == columns && groups <= MAX_FIXED_RADIX && by_radix[last].last != NULL &&
            (groups == 1 || by_radix[groups].middle != NULL)) {
            recipe_offer(best, (recipe){tile_cost(kernels, rows, groups, last), build_passes,
                                        kernels, groups * DIGIT + rows});
        }
    }
}

void tile_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                recipe *best) {
    (void)plan;
    if (!is_complex_row(task)) {
        return;
    }
    for (size_t shape = 0; shape < TILE_SHAPES; shape++) {
        const tile_kernels *tile = &kernels->tiles[shape];
        if (tile->rows * tile->columns == task->length) {
            const double cost = whole_tile_cost(kernels, tile->rows, tile->columns);
            recipe_offer(best, (recipe){cost, build_whole, kernels, shape});
        }
    }
    for (size_t rows = 2; rows <= MAX_FIXED_RADIX; rows++) {
        const size_t columns = task->length / rows;
        if (rows * columns == task->length && columns >= half_lanes(kernels) &&
            kernels->tile_passes[rows].first != NULL) {
            offer_rows(kernels, rows, columns, best);
        }
    }
}
