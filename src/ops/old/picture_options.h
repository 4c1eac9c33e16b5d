/* Turns the options of a run into a picture request. */
#ifndef OPS_OLD_PICTURE_OPTIONS_H
#define OPS_OLD_PICTURE_OPTIONS_H

#include "ops/op.h"
#include "picture/request.h"
#include "picture/value_limits.h"

#define PICTURE_OPTIONS OPTION_WIDTH, OPTION_HEIGHT, OPTION_TITLE, OPTION_BARE, OPTION_DPI

/* With --labels, for a command that accepts it. */
picture_request picture_options(const invocation *call);

/* --max and --range. */
value_limits picture_value_limits(const invocation *call);

#endif
