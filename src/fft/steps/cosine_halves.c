/* One transform of type 1 and odd length, as two of half the length. The sums of the samples that
 * are equally far from both ends give the even results, and their differences the odd ones. One
 * half is of type 3, which needs no mirrored signal, so a quarter of the work is saved. */
#include <math.h>

#include "base/checked.h"
#include "fft/steps/cosine.h"

enum { SUMS, DIFFERENCES, HALVES };

typedef struct {
    step base;
    const step *halves[HALVES];
    size_t apart; /* in bytes */
} halves_step;

static void run(const step *base, const void *in, void *out, void *work, size_t count) {
    const halves_step *self = (const halves_step *)base;
    for (size_t i = 0; i < HALVES; i++) {
        self->halves[i]->run(self->halves[i], (const char *)in + i * self->apart,
                             (char *)out + i * self->apart, work, count);
    }
}

static problem half_of(const problem *task, size_t which) {
    static const fftk_kind kinds[][HALVES] = {{FFTK_DCT1, FFTK_DCT3}, {FFTK_DST3, FFTK_DST1}};
    problem half = *task;
    half.kind = kinds[kind_is_sine(task->kind)][which];
    half.length = task->length / 2 + (which == SUMS);
    return half;
}

/* A half is not halved again, which would gain little and make planning slower. */
static recipe choose_row(const planner *plan, const problem *half) {
    recipe best = {.cost = INFINITY};
    for (size_t set = 0; set < plan->kernel_count; set++) {
        cosine_row_offer(plan, half, plan->kernels[set], &best);
    }
    return best;
}

static const step *build(planner *plan, const problem *task, const recipe *chosen) {
    halves_step *self = planner_node(plan, sizeof *self);
    for (size_t i = 0; self != NULL && i < HALVES; i++) {
        const problem half = half_of(task, i);
        const recipe row = choose_row(plan, &half);
        self->halves[i] = row.build(plan, &half, &row);
    }
    if (self == NULL || self->halves[SUMS] == NULL || self->halves[DIFFERENCES] == NULL) {
        return NULL;
    }
    self->apart = work_part(1, self->halves[SUMS]->in_bytes);
    self->base =
        (step){run, 2 * self->apart, 2 * self->apart,
               size_max(self->halves[SUMS]->work_bytes, self->halves[DIFFERENCES]->work_bytes)};
    const size_t middle = task->length / 2;
    const edge bulk = {EDGE_HALVES, middle, self->apart / chosen->kernels->real_bytes,
                       .down = task->length - 1};
    /* The middle sample is its own twin. An orthonormal half weighs it by √2 as its last. */
    const cosine_method method = {
        .entry = {bulk, 1, {{middle, middle, task->is_orthonormal ? sqrt(2) : 2}}},
        .exit = {bulk, 1, {{task->length - 1, middle, 1}}}};
    return cosine_row_around(plan, task, chosen->kernels, &method, &self->base);
}

void cosine_halves_offer(const planner *plan, const problem *task, const kernel_table *kernels,
                         recipe *best) {
    if (kind_type(task->kind) != 1 || task->length % 2 == 0 ||
        task->length <= (size_t)4 * MAX_LANES || kernels != plan->kernels[0]) {
        return;
    }
    const problem sums = half_of(task, SUMS);
    const problem differences = half_of(task, DIFFERENCES);
    const double halves = choose_row(plan, &sums).cost + choose_row(plan, &differences).cost;
    recipe_offer(best,
                 (recipe){cosine_halves_cost(kernels, task->length, halves), build, kernels, 0});
}
