/* Two things that wander slowly match well at some lag, whether or not they are related. */
#ifndef OPS_MEASURE_DELAY_DRIFT_H
#define OPS_MEASURE_DELAY_DRIFT_H

#include "ops/measure/delay_operands.h"

/* Finds whether such a drift is all that the operands have in common at those lags. */
bool delay_is_only_drift(const delay_operands *found, const double lags[LAG_AXES], bool *is_drift);

#endif
