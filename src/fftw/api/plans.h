/* The public functions that take a plan, in the precision of the file that includes this. */
#include "fftw/original.h"
#include "fftw/plan.h"

static void *must_exist(void *function) {
    if (function == NULL) {
        standin_abort("the plan is not valid, or the FFTW that made it cannot be found");
    }
    return function;
}

/* For a plan that FFTW made. */
#define FFTWS_OWN(name) ((__typeof__(&API(name)))must_exist((void *)ORIGINAL(name)))

static standin_plan *ours(API(plan) plan) {
    return (standin_plan *)plan;
}

void API(execute)(API(plan) plan) {
    if (is_foreign(plan)) {
        FFTWS_OWN(execute)(plan);
    } else if (ours(plan)->short_transform != NULL) {
        standin_run_interleaved(ours(plan), ours(plan)->asked.call.at.in,
                                ours(plan)->asked.call.at.out);
    } else {
        standin_run_split(ours(plan), ours(plan)->asked.call.at);
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define EXECUTE(name, IN, OUT)                                                                     \
    void API(name)(API(plan) plan, IN * in, OUT * out) {                                           \
        if (is_foreign(plan)) {                                                                    \
            FFTWS_OWN(name)(plan, in, out);                                                        \
        } else {                                                                                   \
            standin_run_interleaved(ours(plan), in, out);                                          \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

EXECUTE(execute_dft, API(complex), API(complex))
EXECUTE(execute_dft_r2c, real, API(complex))
EXECUTE(execute_dft_c2r, API(complex), real)
EXECUTE(execute_r2r, real, real)

/* NOLINTBEGIN(readability-non-const-parameter): the types are FFTW's. FFTW's MPI library has no
 * split plans. */
void API(execute_split_dft)(API(plan) plan, real *ri, real *ii, real *ro, real *io) {
    standin_run_split(ours(plan), (arrays){ri, ro, ii, io});
}

void API(execute_split_dft_r2c)(API(plan) plan, real *in, real *ro, real *io) {
    standin_run_split(ours(plan), (arrays){in, ro, NULL, io});
}

void API(execute_split_dft_c2r)(API(plan) plan, real *ri, real *ii, real *out) {
    standin_run_split(ours(plan), (arrays){ri, out, ii, NULL});
}
/* NOLINTEND(readability-non-const-parameter) */

API(plan) API(copy_plan)(API(plan) plan) {
    if (is_foreign(plan)) {
        return FFTWS_OWN(copy_plan)(plan);
    }
    if (plan != NULL) {
        atomic_fetch_add(&ours(plan)->owners, 1);
    }
    return plan;
}

void API(destroy_plan)(API(plan) plan) {
    if (is_foreign(plan)) {
        FFTWS_OWN(destroy_plan)(plan);
    } else {
        standin_release(ours(plan));
    }
}

double API(cost)(API(plan) plan) {
    return is_foreign(plan) ? FFTWS_OWN(cost)(plan) : standin_operations(ours(plan));
}

double API(estimate_cost)(API(plan) plan) {
    return is_foreign(plan) ? FFTWS_OWN(estimate_cost)(plan) : standin_operations(ours(plan));
}

/* A butterfly has six additions and four multiplications. */
void API(flops)(API(plan) plan, double *add, double *mul, double *fmas) {
    if (is_foreign(plan)) {
        FFTWS_OWN(flops)(plan, add, mul, fmas);
        return;
    }
    const double operations = standin_operations(ours(plan));
    *mul = (double)(uint64_t)(operations * 2 / 5);
    *add = operations - *mul;
    *fmas = 0;
}

void API(fprint_plan)(API(plan) plan, FILE *file) {
    if (is_foreign(plan)) {
        FFTWS_OWN(fprint_plan)(plan, file);
    } else {
        standin_print(ours(plan), file);
    }
}

void API(print_plan)(API(plan) plan) {
    if (is_foreign(plan)) {
        FFTWS_OWN(print_plan)(plan);
    } else {
        standin_print(ours(plan), NULL);
    }
}

char *API(sprint_plan)(API(plan) plan) {
    return is_foreign(plan) ? FFTWS_OWN(sprint_plan)(plan) : standin_describe(ours(plan));
}
