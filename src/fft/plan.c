/* The public interface: checking a specification, and running its plan. */
#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "fft/estimate.h"
#include "fft/fftk.h"
#include "fft/layout.h"

/* So that no size in a plan, such as a padded length in whole vectors, can overflow. */
static const size_t MOST_POINTS = SIZE_MAX / 1024;

/* An estimate keeps its nodes on the stack: callers choose their method by it, so it must not
 * change when an allocation fails. Only one axis has all its nodes at a time. */
enum { DRY_NODE_BYTES = 12 << 10 };

struct fftk_plan {
    const step *root; /* NULL for an empty batch */
    size_t items;
    size_t work_bytes;
    bool allows_in_place;
    planner memory;
};

static bool fields_are_valid(const fftk_spec *spec) {
    for (size_t i = 0; i < sizeof spec->reserved / sizeof *spec->reserved; i++) {
        if (spec->reserved[i] != 0) {
            return false;
        }
    }
    return (unsigned)spec->kind <= FFTK_DST4 && (unsigned)spec->precision <= FFTK_DOUBLE &&
           (unsigned)spec->direction <= FFTK_INVERSE && (unsigned)spec->norm <= FFTK_NORM_FORWARD &&
           spec->rank >= 1 && spec->rank <= MAX_AXES && spec->shape != NULL;
}

/* Not inlined, so that a dense plan does not pay for the layout with its stack. */
__attribute__((noinline)) static const step *build_strided(const axis_order *order,
                                                           fftk_plan *plan) {
    layout sorted;
    plan->memory.status = layout_sort(order, &sorted);
    if (plan->memory.status != FFTK_OK) {
        return NULL;
    }
    plan->allows_in_place = sorted.allows_in_place;
    plan->items = 1;
    return layout_is_dense(&sorted, 0) ? tensor_build(&plan->memory, &sorted.order, &plan->items)
                                       : strided_build(&plan->memory, &sorted);
}

/* A dry run, if there is room for its nodes. On success the caller releases plan->memory. */
static fftk_status build(const fftk_spec *spec, char *dry_nodes, fftk_plan *plan) {
    const bool dry = dry_nodes != NULL;
    axis_order order;
    if (spec == NULL || !fields_are_valid(spec) || !tensor_order(spec, &order)) {
        return FFTK_INVALID_ARGUMENT;
    }
    size_t points = 1;
    for (size_t axis = 0; axis < spec->rank; axis++) {
        points = size_mul(points, spec->shape[axis]);
    }
    if (points > MOST_POINTS) {
        return FFTK_TOO_LARGE;
    }
    *plan = (fftk_plan){.allows_in_place = !kind_is_halved(spec->kind),
                        .memory = planner_start(spec->precision, dry)};
    plan->memory.threads = spec->threads;
    plan->memory.spare = dry_nodes;
    plan->memory.spare_bytes = dry ? DRY_NODE_BYTES : 0;
    if (points > 0) {
        plan->root = spec->in_strides != NULL || spec->out_strides != NULL
                         ? build_strided(&order, plan)
                         : tensor_build(&plan->memory, &order, &plan->items);
    }
    if (plan->root != NULL && plan->root->work_bytes > 0) {
        plan->work_bytes = size_add(plan->root->work_bytes, CACHE_LINE); /* room to align it */
    }
    const fftk_status status =
        plan->work_bytes > PTRDIFF_MAX ? FFTK_TOO_LARGE : plan->memory.status;
    if (status != FFTK_OK) {
        planner_release(&plan->memory);
    }
    return status;
}

fftk_status fftk_plan_create(const fftk_spec *spec, fftk_plan **plan) {
    if (plan == NULL) {
        return FFTK_INVALID_ARGUMENT;
    }
    *plan = malloc(sizeof **plan);
    const fftk_status status = *plan != NULL ? build(spec, NULL, *plan) : FFTK_NO_MEMORY;
    if (status != FFTK_OK) {
        free(*plan);
        *plan = NULL;
    }
    return status;
}

size_t plan_memory_estimate(const fftk_spec *spec) {
    fftk_plan plan;
    _Alignas(CACHE_LINE) char nodes[DRY_NODE_BYTES];
    if (build(spec, nodes, &plan) != FFTK_OK) {
        return SIZE_MAX;
    }
    planner_release(&plan.memory);
    return size_add(plan.memory.bytes, memory_footprint(plan.work_bytes));
}

size_t fftk_work_size(const fftk_plan *plan) {
    return plan != NULL ? plan->work_bytes : 0;
}

static fftk_status execute_allocating(const fftk_plan *plan, const void *in, void *out) {
    void *work = memory_allocate(plan->work_bytes);
    if (work == NULL) {
        return FFTK_NO_MEMORY;
    }
    plan->root->run(plan->root, in, out, work, plan->items);
    free(work);
    return FFTK_OK;
}

fftk_status fftk_execute(const fftk_plan *plan, const void *in, void *out, void *work) {
    if (plan != NULL && plan->root == NULL) {
        return FFTK_OK;
    }
    if (plan == NULL || in == NULL || out == NULL || (in == out && !plan->allows_in_place)) {
        return FFTK_INVALID_ARGUMENT;
    }
    if (work == NULL) {
        return execute_allocating(plan, in, out);
    }
    const size_t misalignment = plan->work_bytes > 0 ? -(uintptr_t)work % CACHE_LINE : 0;
    plan->root->run(plan->root, in, out, (char *)work + misalignment, plan->items);
    return FFTK_OK;
}

void fftk_plan_destroy(fftk_plan *plan) {
    if (plan != NULL) {
        planner_release(&plan->memory);
        free(plan);
    }
}
