/* Choosing the algorithm for one axis. */
#include <math.h>

#include "base/checked.h"
#include "base/memory.h"
#include "fft/steps/cosine.h"

recipe axis_choose(const planner *plan, const problem *task) {
    static step_offer *const dense[] = {single_offer,
                                        matrix_offer,
                                        four_step_offer,
                                        bluestein_offer,
                                        real_even_offer,
                                        real_odd_offer,
                                        bundles_offer,
                                        columns_offer,
                                        staged_offer,
                                        short_rows_offer,
                                        tile_offer,
                                        rader_offer,
                                        decimated_offer,
                                        short_columns_offer,
                                        real_matrix_offer,
                                        real_single_offer,
                                        real_decimated_offer,
                                        prime_blocks_offer,
                                        NULL};
    static step_offer *const spaced[] = {bundles_offer, columns_offer, staged_offer,
                                         real_matrix_offer, NULL};
    static step_offer *const cosine[] = {real_matrix_offer,   cosine_row_offer,
                                         cosine_halves_offer, cosine_bundles_offer,
                                         staged_offer,        NULL};
    step_offer *const *algorithms = kind_is_real_to_real(task->kind) ? cosine
                                    : task->is_spaced                ? spaced
                                                                     : dense;
    recipe best = {.cost = INFINITY};
    for (size_t set = 0; set < plan->kernel_count; set++) {
        for (size_t i = 0; algorithms[i] != NULL; i++) {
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

static const step *measure(planner *plan, const problem *task) {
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

/* A convolution is faster than a direct butterfly from about 100 up, but has up to twice the
 * error. These limits are about where pocketfft, our measure of accuracy, changes over. */
static size_t largest_direct(const problem *task) {
    const problem fourier = kind_is_real_to_real(task->kind) ? cosine_method_for(task).core : *task;
    if (!kind_is_halved(fourier.kind)) {
        return fourier.length < 1300 ? 151 : 199;
    }
    return fourier.length < 1300 ? 271 : fourier.length < 4096 ? 283 : MAX_ODD_RADIX;
}

const step *axis_plan(planner *plan, const problem *task) {
    plan->largest_direct = largest_direct(task);
    return plan->dry ? measure(plan, task) : axis_build(plan, task);
}

step step_for(const problem *task, const kernel_table *kernels, step_function *run,
              size_t work_bytes) {
    const size_t row_bytes = task->inner * kernels->real_bytes;
    const signals in = problem_input(task);
    const signals out = problem_output(task);
    return (step){run, in.values * in.parts * row_bytes, out.values * out.parts * row_bytes,
                  work_bytes};
}

bool is_stream(const problem *task, const step *each, size_t cache_bytes) {
    return each->in_bytes <= cache_bytes / 4 && each->in_bytes * task->items > cache_bytes;
}

size_t work_part(size_t count, size_t bytes_each) {
    return size_round_up(size_mul(count, bytes_each), CACHE_LINE);
}
