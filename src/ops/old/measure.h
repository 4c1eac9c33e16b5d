/* How the measurements open their inputs, and the options that they share. */
#ifndef OPS_OLD_MEASURE_H
#define OPS_OLD_MEASURE_H

#include "ops/measure/pair.h"
#include "ops/old/picture_options.h"
#include "ops/old/requests.h"

#define MEASURE_OPTIONS PAIRS_INPUT_OPTIONS, OPTION_TO, OPTION_DTYPE, OPTION_JSON, OPTION_PRECISION
#define CHART_OPTIONS PICTURE_OPTIONS, OPTION_MAX, OPTION_RANGE

/* Refuses the options of a picture if the output is a table, and those of a table if it is not. */
bool check_chart_options(const invocation *call, const int *of_picture);

/* Runs `work` on the inputs, with the call timed for their rate, and then warns if one is clipped.
 * A command of one input finds it first in the pair. Without --precision, a measurement that
 * `is_delicate` works in double. */
bool with_watched(const invocation *call, bool is_delicate,
                  bool (*work)(const invocation *call, const pair *both));

#endif
