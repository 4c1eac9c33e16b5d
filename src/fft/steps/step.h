/* A plan is a tree of steps. Each algorithm is one file that offers itself for a problem at a
 * cost, and builds its step if it is the cheapest. */
#ifndef FFT_STEPS_STEP_H
#define FFT_STEPS_STEP_H

#include "fft/costs.h"

typedef struct step step;

/* Transforms `count` adjacent items. It allows in == out if both sides have the same
 * size, or if there is one row. `work` is aligned to a cache
 * line. */
typedef void step_function(const step *self, const void *in, void *out, void *work, size_t count);

struct step {
    step_function *run;
    size_t in_bytes, out_bytes; /* of one item */
    size_t work_bytes;
};

typedef struct recipe recipe;
typedef const step *step_builder(planner *plan, const problem *task, const recipe *chosen);

struct recipe {
    double cost; /* of one signal */
    step_builder *build;
    const kernel_table *kernels;
    size_t factor; /* whatever else the algorithm has chosen */
};

typedef void step_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                        recipe *best);

#define OFFER(name) name##_offer PRIVATE(name##_offer)
step_offer OFFER(bluestein), OFFER(bundles), OFFER(columns), OFFER(cosine_bundles),
    OFFER(cosine_halves), OFFER(cosine_row), OFFER(decimated), OFFER(four_step), OFFER(matrix),
    OFFER(prime_blocks), OFFER(rader), OFFER(real_decimated), OFFER(real_even), OFFER(real_matrix),
    OFFER(real_odd), OFFER(real_single), OFFER(short_columns), OFFER(short_rows), OFFER(single),
    OFFER(staged), OFFER(tile);
#undef OFFER

static inline void recipe_offer(recipe *best, recipe offered) {
    if (offered.cost < best->cost) {
        *best = offered;
    }
}

/* The cheapest algorithm; `build` is NULL if the problem is too large for all. */
recipe axis_choose(const planner *plan, const problem *task) PRIVATE(axis_choose);

/* A builder may return NULL only after a failure, which plan->status tells of. */
const step *axis_build(planner *plan, const problem *task) PRIVATE(axis_build);

/* The same for a whole axis, and not for a part of another algorithm. A dry run keeps only the
 * step's sizes. */
const step *axis_plan(planner *plan, const problem *task) PRIVATE(axis_plan);

/* A step with the item sizes of the problem. */
step step_for(const problem *task, const kernel_table *kernels, step_function *run,
              size_t work_bytes) PRIVATE(step_for);

/* Whether the items are short enough for a cache, but all together too many. */
bool is_stream(const problem *task, const step *each, size_t cache_bytes) PRIVATE(is_stream);

static inline upcoming upcoming_item(const step *self, const void *in, const void *out,
                                     bool wanted) {
    return wanted
               ? (upcoming){(const char *)in + self->in_bytes, (const char *)out + self->out_bytes}
               : (upcoming){0};
}

/* A part of the work: whole cache lines, and SIZE_MAX if too large. */
size_t work_part(size_t count, size_t bytes_each) PRIVATE(work_part);

const step *columns_build(planner *plan, const problem *task, const recipe *chosen)
    PRIVATE(columns_build);

/* Of all `inner` columns; infinite if they cannot be done this way. */
double columns_sweep_cost(const planner *plan, const kernel_table *kernels, size_t length,
                          size_t inner) PRIVATE(columns_sweep_cost);

/* Shares the items among threads, each of which runs `child`. */
const step *shared_build(planner *plan, const step *child, unsigned threads) PRIVATE(shared_build);

/* Where the result of the first of two steps waits for the second. */
typedef enum { THROUGH_OUT, THROUGH_IN, THROUGH_WORK } waypoint;

/* One step and then another, on as many items at a time as stay in cache. An item holds
 * `first_items` of the first step's and `second_items` of the second's. */
const step *sequence_build(planner *plan, const step *first, size_t first_items, const step *second,
                           size_t second_items, waypoint through, size_t most_items)
    PRIVATE(sequence_build);

#endif
