/* A plan's life, and the work memory of the threads that run it. */
#include "fftw/plan.h"

#include <sched.h>
#include <stdlib.h>

#include "base/checked.h"

struct workspace {
    atomic_bool is_taken;
    _Atomic(workspace *) next;
    _Alignas(CACHE_LINE) char bytes[];
};

static workspace *new_workspace(const standin_plan *plan, bool is_taken) {
    workspace *made = memory_allocate(size_add(sizeof *made, plan->stages->work_bytes));
    if (made != NULL) {
        atomic_init(&made->is_taken, is_taken);
        atomic_init(&made->next, NULL);
    }
    return made;
}

/* At the end, where a caller that is still searching will meet it. */
static void append(workspace *last, workspace *added) {
    for (workspace *next = NULL; !atomic_compare_exchange_strong(&last->next, &next, added);) {
        last = next;
        next = NULL;
    }
}

/* FFTW's interface cannot report a failure here, so without memory a caller waits its turn. */
static workspace *take_workspace(const standin_plan *plan) {
    for (;; sched_yield()) {
        for (workspace *one = plan->workspaces; one != NULL; one = atomic_load(&one->next)) {
            if (!atomic_load_explicit(&one->is_taken, memory_order_relaxed) &&
                !atomic_exchange_explicit(&one->is_taken, true, memory_order_acquire)) {
                return one;
            }
        }
        workspace *added = new_workspace(plan, true);
        if (added != NULL) {
            append(plan->workspaces, added);
            return added;
        }
    }
}

static standin_plan *create(const request *asked, bool in_place) {
    standin_plan *plan = malloc(sizeof *plan);
    if (plan == NULL) {
        return NULL;
    }
    *plan = (standin_plan){STANDIN_MARK, .stages = stages_create(asked, in_place), .owners = 1,
                           .asked = *asked};
    const stage_list *list = plan->stages;
    if (list == NULL || (list->work_bytes > STACK_WORK_BYTES &&
                         (plan->workspaces = new_workspace(plan, false)) == NULL)) {
        standin_release(plan);
        return NULL;
    }
    if (list->is_one_transform && plan->workspaces == NULL) {
        plan->short_transform = list->stages->transform;
    }
    return plan;
}

void *standin_advanced(const call *given, int rank, const int *n, int howmany, embedding in,
                       embedding out) {
    request asked;
    request_advanced(&asked, given, rank, n, howmany, in, out);
    return create(&asked, is_in_place(&given->at));
}

void *standin_guru(const call *given, dimension_list transform, dimension_list batch) {
    request asked;
    request_guru(&asked, given, transform, batch);
    return create(&asked, is_in_place(&given->at));
}

void standin_release(standin_plan *plan) {
    if (plan == NULL || atomic_fetch_sub(&plan->owners, 1) > 1) {
        return;
    }
    while (plan->workspaces != NULL) {
        workspace *first = plan->workspaces;
        plan->workspaces = atomic_load(&first->next);
        free(first);
    }
    standin_release(atomic_load(&plan->in_place_twin));
    stages_destroy(plan->stages);
    free(plan);
}

/* FFTW's manual forbids such a use, but FFTW often gets it right, and so programs rely on it. */
static standin_plan *twin_of(standin_plan *plan) {
    standin_plan *twin = atomic_load(&plan->in_place_twin);
    if (twin == NULL) {
        standin_plan *made = create(&plan->asked, true);
        if (atomic_compare_exchange_strong(&plan->in_place_twin, &twin, made)) {
            return made != NULL ? made : plan;
        }
        standin_release(made);
    }
    return twin;
}

__attribute__((noinline)) static void run_on_stack(const standin_plan *plan, const arrays *at) {
    _Alignas(CACHE_LINE) char work[STACK_WORK_BYTES];
    stages_run(plan->stages, plan->asked.call.precision, at, work);
}

void standin_run(standin_plan *plan, const arrays *at) {
    if (!plan->stages->allows_in_place && is_in_place(at)) {
        plan = twin_of(plan);
    }
    if (plan->workspaces == NULL) {
        run_on_stack(plan, at);
        return;
    }
    workspace *work = take_workspace(plan);
    stages_run(plan->stages, plan->asked.call.precision, at, work->bytes);
    atomic_store_explicit(&work->is_taken, false, memory_order_release);
}
