/* Scans all the lags of a correlation that could hold the best match, on all threads. */
#ifndef OPS_MEASURE_DELAY_SURVEY_H
#define OPS_MEASURE_DELAY_SURVEY_H

#include "ops/measure/delay_scan.h"

/* Only lags up to `most_lag` can be matches. Of sums that are whitened, only `strongest` and
 * `usual_sum` mean anything. */
bool delay_survey(const delay_operands *operands, const correlation *sums, bool is_whitened,
                  double most_lag, lag_survey *survey);

#endif
