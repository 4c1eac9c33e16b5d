/* One sweep over a correlation, for the whole lags at which the operands match best. */
#ifndef OPS_MEASURE_DELAY_SCAN_H
#define OPS_MEASURE_DELAY_SCAN_H

#include "ops/measure/delay_correlation.h"

typedef struct {
    double score; /* 0 if there was no such lag */
    ptrdiff_t lags[LAG_AXES];
    double coefficient; /* Pearson's there, as a magnitude */
    double share;       /* the root of the product of the shares of each energy that overlap */
    bool is_level;      /* the two are equally loud there */
} lag_match;

/* Each has an upright match and an inverted one. Those of complex operands are all upright. */
typedef struct {
    lag_match strongest[2]; /* by the sum, which favours what is loud and overlaps much */
    lag_match closest[2];   /* by the coefficient */
    double usual_sum;       /* RMS over the lags */
    double usual_match;     /* the same of the coefficient times the root of the overlap */
    bool has_drowned;       /* some lags were too quiet for the rounding of the sums */
} lag_survey;

/* The fewest samples that must overlap for a lag to count. */
double delay_least_overlap(const delay_operands *operands);

/* Only lags up to `most_lag` can be matches. Of sums that are whitened, only `strongest` and
 * `usual_sum` mean anything. */
bool delay_scan(const delay_operands *operands, const correlation *sums, bool is_whitened,
                double most_lag, lag_survey *survey);

#endif
