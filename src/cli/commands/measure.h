/* How the measurements open their inputs, and the options that they share. */
#ifndef CLI_COMMANDS_MEASURE_H
#define CLI_COMMANDS_MEASURE_H

#include "cli/picture_options.h"
#include "cli/requests.h"
#include "jobs/measure/pair.h"

#define MEASURE_OPTIONS PAIRS_INPUT_OPTIONS, OPTION_TO, OPTION_DTYPE, OPTION_JSON, OPTION_PRECISION
#define CHART_OPTIONS PICTURE_OPTIONS, OPTION_MAX, OPTION_RANGE

/* Refuses the options of a picture if the output is a table, and those of a table if it is not. */
bool check_chart_options(const invocation *call, const option_id *of_picture);

/* Runs `work` on the inputs, with the call timed for their rate, and then warns if one is clipped.
 * A command of one input finds it first in the pair. Without --precision, a measurement that
 * `is_delicate` works in double. */
bool with_watched(const invocation *call, bool is_delicate,
                  bool (*work)(const invocation *call, const pair *both));

#endif
