/* Choosing the algorithm for one axis. */
#include <math.h>

#include "base/checked.h"
#include "base/memory.h"
#include "fft/steps/step.h"

recipe axis_choose(const planner *plan, const problem *task) {
    static step_offer *const algorithms[] = {
        single_offer,   matrix_offer,  four_step_offer, bluestein_offer, real_even_offer,
        real_odd_offer, bundles_offer, columns_offer,   staged_offer,    short_rows_offer,
        tile_offer,     rader_offer,   decimated_offer};
    recipe best = {.cost = INFINITY};
    for (size_t set = 0; set < plan->kernel_count; set++) {
        for (size_t i = 0; i < sizeof algorithms / sizeof *algorithms; i++) {
            algorithms[i](plan, task, plan->kernels[set], &best);
        }
    }
    return best;
}

const step *axis_build(planner *plan, const problem *task) {
    const recipe chosen = axis_choose(plan, task);
    if (chosen.build == NULL) {
        plan->status = FFTK_TOO_LARGE;
        return NULL;
    }
    return chosen.build(plan, task, &chosen);
}

const step *axis_measure(planner *plan, const problem *task) {
    step *sizes = planner_node(plan, sizeof *sizes);
    char *spare = plan->spare;
    const size_t spare_bytes = plan->spare_bytes;
    const step *built = axis_build(plan, task);
    if (sizes == NULL || built == NULL) {
        return NULL;
    }
    *sizes = *built;
    plan->spare = spare;
    plan->spare_bytes = spare_bytes;
    return sizes;
}

step step_for(const problem *task, const kernel_table *kernels, step_function *run,
              size_t work_bytes) {
    const size_t row_bytes = task->inner * kernels->real_bytes;
    const size_t real_bytes = task->length * row_bytes;
    const size_t bins_bytes = 2 * (task->length / 2 + 1) * row_bytes;
    if (!kind_is_halved(task->kind)) {
        return (step){run, 2 * real_bytes, 2 * real_bytes, work_bytes};
    }
    return task->kind == FFTK_R2C ? (step){run, real_bytes, bins_bytes, work_bytes}
                                  : (step){run, bins_bytes, real_bytes, work_bytes};
}

bool is_stream(const problem *task, const step *each, size_t cache_bytes) {
    return each->in_bytes <= cache_bytes / 4 && each->in_bytes * task->items > cache_bytes;
}

size_t work_part(size_t count, size_t bytes_each) {
    return size_round_up(size_mul(count, bytes_each), CACHE_LINE);
}
