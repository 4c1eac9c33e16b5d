/* One sweep over some lags of a correlation, for the whole lags at which the operands match best.
 */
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
    double sampled;         /* the lags that those two are taken from */
    bool has_drowned;       /* some lags were too quiet for the rounding of the sums */
} lag_survey;

/* The fewest samples that must overlap for a lag to count. */
double delay_least_overlap(const delay_operands *operands);

/* The squared score that a match needs to be of any use, beside the best so far of each way. */
double lag_match_bar(const lag_match best[2], size_t way);

/* What all the sweeps over one correlation have in common. */
typedef struct {
    const delay_operands *operands;
    const correlation *all;
    stream *samples[2];
    bool is_whitened; /* then the means stay in the sums */
    double most_lag, least_overlap, least_spreads[2];
    double least_product; /* of the two spreads: under it, the sums are rounding */
    double level_ratio;   /* undoes the scaling of the operands' powers */
    size_t sampling;      /* lags to each one that the usual values are taken from */
} scan_task;

bool delay_scan_prepare(const delay_operands *operands, const correlation *sums, bool is_whitened,
                        double most_lag, scan_task *task);

/* Adds a range of the outermost axis's lags, with all those within it, to a survey whose scores are
 * squares and whose usual values are sums of squares. Many threads may call it at once. */
bool delay_scan(const scan_task *task, const lag_range *range, lag_survey *survey);

#endif
