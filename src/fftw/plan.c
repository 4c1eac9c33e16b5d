/* A plan's life. */
#include "fftw/plan.h"

#include <stdlib.h>

static standin_plan *create(const request *asked, bool in_place) {
    standin_plan *plan = malloc(sizeof *plan);
    if (plan == NULL) {
        return NULL;
    }
    *plan = (standin_plan){STANDIN_MARK, .stages = stages_create(asked, in_place), .owners = 1,
                           .asked = *asked};
    const stage_list *list = plan->stages;
    if (list == NULL || (list->work_bytes > STACK_WORK_BYTES &&
                         (plan->workspaces = shelf_hold(list->work_bytes)) == NULL)) {
        standin_release(plan);
        return NULL;
    }
    if (list->is_one_stage && list->stages->short_axis != NULL) {
        plan->only_call = short_plan_as_call(list->stages->short_axis);
    } else if (list->is_one_stage && plan->workspaces == NULL) {
        plan->short_transform = list->stages->transform;
    }
    return plan;
}

typedef struct {
    request asked;
    standin_plan *made;
} planning;

static void plan_here(void *context) {
    planning *job = context;
    job->made = create(&job->asked, is_in_place(&job->asked.call.at));
}

void *standin_advanced(const call *given, int rank, const int *n, int howmany, embedding in,
                       embedding out) {
    planning job;
    request_advanced(&job.asked, given, rank, n, howmany, in, out);
    return stack_call(plan_here, &job) ? job.made : NULL;
}

void *standin_guru(const call *given, dimension_list transform, dimension_list batch) {
    planning job;
    request_guru(&job.asked, given, transform, batch);
    return stack_call(plan_here, &job) ? job.made : NULL;
}

void standin_release(standin_plan *plan) {
    if (plan == NULL || atomic_fetch_sub(&plan->owners, 1) > 1) {
        return;
    }
    shelf_let_go(plan->workspaces);
    standin_release(atomic_load(&plan->in_place_twin));
    stages_destroy(plan->stages);
    free(plan);
}

/* FFTW's manual forbids such a use, but FFTW often gets it right, and so programs rely on it. */
static standin_plan *twin_of(standin_plan *plan) {
    standin_plan *twin = atomic_load(&plan->in_place_twin);
    if (twin == NULL) {
        standin_plan *made = create(&plan->asked, true);
        if (made == NULL) {
            standin_abort("no memory to run in place a plan that was made for two arrays");
        }
        if (atomic_compare_exchange_strong(&plan->in_place_twin, &twin, made)) {
            return made;
        }
        standin_release(made);
    }
    return twin;
}

__attribute__((noinline)) static void run_on_stack(const standin_plan *plan, const arrays *at) {
    _Alignas(CACHE_LINE) char work[STACK_WORK_BYTES];
    stages_run(plan->stages, plan->asked.call.precision, at, work);
}

static void run(standin_plan *plan, const arrays *at) {
    if (!plan->stages->allows_in_place && is_in_place(at)) {
        plan = twin_of(plan);
    }
    if (plan->workspaces == NULL) {
        run_on_stack(plan, at);
        return;
    }
    workspace *work = workspace_take(plan->workspaces);
    stages_run(plan->stages, plan->asked.call.precision, at, work->bytes);
    workspace_put_back(work);
}

typedef struct {
    standin_plan *plan;
    const arrays *at;
} execution;

static void run_here(void *context) {
    const execution *job = context;
    run(job->plan, job->at);
}

void standin_run(standin_plan *plan, const arrays *at) {
    if (!stack_may_be_short()) {
        run(plan, at);
    } else if (!stack_call(run_here, &(execution){plan, at})) {
        standin_abort("no memory for a stack to run a plan on");
    }
}

void standin_run_on_two(standin_plan *plan, void *in, void *out) {
    standin_run(plan, &(arrays){.in = in, .out = out});
}

void standin_run_on_four(standin_plan *plan, void *in, void *out, void *in_imaginary,
                         void *out_imaginary) {
    standin_run(plan, &(arrays){in, out, in_imaginary, out_imaginary});
}

void standin_run_short(standin_plan *plan, void *in, void *out) {
    _Alignas(16) char work[STACK_WORK_BYTES];
    if (fftk_execute(plan->short_transform, in, out, work) != FFTK_OK) {
        standin_run_on_two(plan, in, out);
    }
}
