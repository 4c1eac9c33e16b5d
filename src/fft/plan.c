/* The public interface: checking a specification, and running its plan. */
#include <fenv.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/team.h"
#include "fft/cache.h"
#include "fft/estimate.h"
#include "fft/fftk.h"
#include "fft/layout.h"

/* So that no size in a plan, such as a padded length in whole vectors, can overflow. */
static const size_t MOST_POINTS = SIZE_MAX / 1024;

/* An estimate keeps its nodes on the stack: callers choose their method by it, so it must not
 * change when an allocation fails. Only one axis has all its nodes at a time. */
enum { DRY_NODE_BYTES = 12 << 10 };

/* Equal specifications have the same one, through the cache. */
struct fftk_plan {
    const step *root; /* NULL for an empty batch */
    size_t items;
    size_t work_bytes;
    bool allows_in_place;
    planner memory;
};

static bool fields_are_valid(const fftk_spec *spec) {
    if (spec == NULL) {
        return false;
    }
    for (size_t i = 0; i < sizeof spec->reserved / sizeof *spec->reserved; i++) {
        if (spec->reserved[i] != 0) {
            return false;
        }
    }
    return (unsigned)spec->kind <= FFTK_DST4 && (unsigned)spec->precision <= FFTK_DOUBLE &&
           (unsigned)spec->direction <= FFTK_INVERSE && (unsigned)spec->norm <= FFTK_NORM_FORWARD &&
           spec->rank >= 1 && spec->rank <= MAX_AXES && spec->shape != NULL &&
           (spec->axes == NULL || spec->axis_count <= spec->rank);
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
    if (!fields_are_valid(spec) || !tensor_order(spec, &order)) {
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

typedef struct {
    const fftk_spec *spec;
    fftk_status status;
} plan_order;

static bool make_plan(void *item, void *context, size_t *held_bytes) {
    fftk_plan *plan = item;
    plan_order *order = context;
    order->status = build(order->spec, NULL, plan);
    *held_bytes = order->status == FFTK_OK ? plan->memory.bytes : 0;
    return order->status == FFTK_OK;
}

static void release_plan(void *item) {
    planner_release(&((fftk_plan *)item)->memory);
}

/* The instruction set and the rounding are part of the key, since the tables depend on them. */
static fftk_plan *take_plan(plan_order *order) {
    static const cache_kind plans = {sizeof(fftk_plan), make_plan, release_plan};
    enum { FIXED_WORDS = 11 };
    const fftk_spec *spec = order->spec;
    isa widest = ISA_SCALAR;
    (void)isa_select(&widest); /* a library has nobody to tell of a wrong FFTK_ISA */
    const size_t listed = spec->axes != NULL ? spec->axis_count : 0;
    const size_t fixed[FIXED_WORDS] = {widest,
                                       (size_t)fegetround(),
                                       spec->kind,
                                       spec->precision,
                                       spec->direction,
                                       spec->norm,
                                       size_max(spec->threads, 1),
                                       spec->rank,
                                       spec->axes != NULL ? listed : SIZE_MAX,
                                       spec->in_strides != NULL,
                                       spec->out_strides != NULL};
    size_t key[FIXED_WORDS + 4 * MAX_AXES];
    memcpy(key, fixed, sizeof fixed);
    size_t words = FIXED_WORDS;
    for (size_t axis = 0; axis < spec->rank; axis++) {
        key[words++] = spec->shape[axis];
        key[words++] = axis < listed ? spec->axes[axis] : 0;
        key[words++] = spec->in_strides != NULL ? (size_t)spec->in_strides[axis] : 0;
        key[words++] = spec->out_strides != NULL ? (size_t)spec->out_strides[axis] : 0;
    }
    return cache_take(&plans, key, words, order);
}

fftk_status fftk_plan_create(const fftk_spec *spec, fftk_plan **plan) {
    if (plan == NULL) {
        return FFTK_INVALID_ARGUMENT;
    }
    *plan = NULL;
    if (!fields_are_valid(spec)) {
        return FFTK_INVALID_ARGUMENT;
    }
    /* Planning may need the threads, even if the plan does not. */
    if (spec->threads > 1) {
        team_hold();
    }
    plan_order order = {spec, FFTK_NO_MEMORY};
    *plan = take_plan(&order);
    if (spec->threads > 1 && (*plan == NULL || !(*plan)->memory.has_workers)) {
        team_let_go();
    }
    return *plan != NULL ? FFTK_OK : order.status;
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

static void disown(fftk_plan *plan, void (*drop)(void *)) {
    if (plan != NULL) {
        if (plan->memory.threads > 1 && plan->memory.has_workers) {
            team_let_go();
        }
        drop(plan);
    }
}

void fftk_plan_destroy(fftk_plan *plan) {
    disown(plan, cache_drop);
}

void plan_set_aside(fftk_plan *plan) {
    disown(plan, cache_set_aside);
}
