/* Running a chain from its inputs to its output. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/chain.h"

/* What is worked out once, however many files the chain runs on. */
typedef struct {
    size_t count;
    invocation *links;
    resources limits; /* of the whole chain */
} job_plan;

/* Finds the limits, the output's format and what --like says. `limits` has the report and the
 * arena, in which the plan lies. */
bool job_prepare(const chain *parsed, const resources *limits, job_plan *plan);

static inline const invocation *job_last(const job_plan *plan) {
    return &plan->links[plan->count - 1];
}

/* Unless `input` is NULL, it stands for the operands of the first link. Many threads may run one
 * plan at once. `differs` may be NULL. */
bool job_run(const job_plan *plan, const char *input, const char *output, const resources *limits,
             bool *differs);

#endif
