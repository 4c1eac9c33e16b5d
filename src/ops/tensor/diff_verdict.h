/* Whether the errors of a comparison make a difference. */
#ifndef OPS_TENSOR_DIFF_VERDICT_H
#define OPS_TENSOR_DIFF_VERDICT_H

#include "base/report.h"
#include "tensor/compare.h"

typedef enum { JUDGE_BY_TYPE, JUDGE_BY_L2, JUDGE_BY_STEPS, JUDGE_EACH_ELEMENT } diff_judge;

/* The tolerances that the judge does not use are 0. */
typedef struct {
    diff_judge judge;
    double l2, rtol, atol, ulps;
} diff_test;

typedef struct {
    diff_test test;
    dtype given, reference;
} diff_standard;

/* What a comparison must find out for the functions below. */
comparison_rule verdict_rule(const diff_standard *standard);

bool verdict_is_match(const diff_standard *standard, const comparison *all);

double verdict_l2_tolerance(const diff_standard *standard);

/* Whether an element is far off for the coarser type, and the place of the worst. */
bool verdict_far_off(const diff_standard *standard, const comparison *all, size_t *place);

/* One step of the coarser type, and the largest error of any part in such steps. */
double verdict_step(const diff_standard *standard, const comparison *all);
double verdict_steps(const diff_standard *standard, const comparison *all);

/* Refuses a tolerance that a tensor of zeros would pass. `name` is the reference's. */
bool verdict_can_fail(const diff_standard *standard, const comparison *all, const char *name,
                      report *problems);

/* The error that is no fault at any magnitude: a count of PCM, or a float's least step. */
double verdict_least_step(dtype type);

/* The parts of the test for an element that is far off, given a tolerance in the L2 norm: the rtol
 * of the comparison, the share of the tolerance that a peak may spread, and the excess allowed. */
double verdict_far_rtol(double tolerance);
double verdict_spread(const diff_standard *standard, const comparison *all);
double verdict_usual_excess(double tolerance, double spread, const summary *references);

#endif
