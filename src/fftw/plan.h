/* What an fftw_plan or an fftwf_plan points at. */
#ifndef FFTW_PLAN_H
#define FFTW_PLAN_H

#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "fftw/stack.h"
#include "fftw/stages.h"
#include "fftw/workspace.h"

/* Work up to this size lies on the caller's stack. Beside such a short transform, even one atomic
 * instruction would show. */
enum { STACK_WORK_BYTES = 12 << 10 };

/* A plan of FFTW's own starts with an address, and this is none. */
#define STANDIN_MARK UINT64_C(0x6666746B706C616F)

typedef struct standin_plan {
    uint64_t mark;
    const fftk_plan *short_transform; /* if the plan is just that, with its work on the stack */
    short_call only_call;             /* or if it is one short signal, this has a kernel */
    stage_list *stages;
    shelf *workspaces; /* unless its work fits on the stack */
    /* For a plan that was made for two arrays, and then is run on one. */
    _Atomic(struct standin_plan *) in_place_twin;
    atomic_size_t owners;
    request asked;
} standin_plan;

/* Both give NULL if the arguments are invalid, or there is no memory. */
void *standin_advanced(const call *given, int rank, const int *n, int howmany, embedding in,
                       embedding out) PRIVATE(standin_advanced);
void *standin_guru(const call *given, dimension_list transform, dimension_list batch)
    PRIVATE(standin_guru);

/* Frees the plan when its last owner lets go. */
void standin_release(standin_plan *plan) PRIVATE(standin_release);

void standin_run(standin_plan *plan, const arrays *at) PRIVATE(standin_run);

/* For a plan that has a short transform, on a stack that has room. */
void standin_run_short(standin_plan *plan, void *in, void *out) PRIVATE(standin_run_short);

/* standin_run, for arrays that are not split. */
void standin_run_on_two(standin_plan *plan, void *in, void *out) PRIVATE(standin_run_on_two);

static inline void standin_run_interleaved(standin_plan *plan, void *in, void *out) {
    if (plan->short_transform != NULL && !stack_may_be_short()) {
        standin_run_short(plan, in, out);
    } else if (plan->only_call.kernel != NULL) {
        short_call_run(&plan->only_call, (arrays){.in = in, .out = out}, 1);
    } else {
        standin_run_on_two(plan, in, out);
    }
}

/* standin_run, for arrays that are. */
void standin_run_on_four(standin_plan *plan, void *in, void *out, void *in_imaginary,
                         void *out_imaginary) PRIVATE(standin_run_on_four);

static inline void standin_run_split(standin_plan *plan, arrays at) {
    if (plan->only_call.kernel != NULL) {
        short_call_run(&plan->only_call, at, 1);
    } else {
        standin_run_on_four(plan, at.in, at.out, at.in_imaginary, at.out_imaginary);
    }
}

/* FFTW's MPI library makes its plans through FFTW's private functions, and runs them through the
 * public ones, which are ours under LD_PRELOAD. */
static inline bool is_foreign(const void *plan) {
    uint64_t mark = STANDIN_MARK;
    if (plan != NULL) {
        memcpy(&mark, plan, sizeof mark);
    }
    return mark != STANDIN_MARK;
}

/* The usual estimate of the additions and multiplications, together. */
double standin_operations(const standin_plan *plan) PRIVATE(standin_operations);

/* To the standard output if `file` is NULL. */
void standin_print(const standin_plan *plan, FILE *file) PRIVATE(standin_print);

/* The same text, which the caller frees. NULL if there is no memory. */
char *standin_describe(const standin_plan *plan) PRIVATE(standin_describe);

/* For a call that cannot report a failure. FFTW aborts there too. */
_Noreturn void standin_abort(const char *reason) PRIVATE(standin_abort);

#endif
