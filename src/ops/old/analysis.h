/* The options that the commands of signal analysis share. */
#ifndef OPS_OLD_ANALYSIS_H
#define OPS_OLD_ANALYSIS_H

#include "ops/analysis/frame_options.h"
#include "ops/old/requests.h"

#define FRAME_OPTIONS OPTION_SIZE, OPTION_HOP, OPTION_WINDOW, OPTION_WIN_LENGTH, OPTION_PAD
#define WELCH_OPTIONS                                                                              \
    OPTION_SIZE_OR_ALL, OPTION_HOP, OPTION_WINDOW, OPTION_AVERAGE, OPTION_DETREND, OPTION_FMIN,    \
        OPTION_FMAX, OPTION_CENTER_FREQ, PAIRS_INPUT_OPTIONS, OPTION_TO, OPTION_DTYPE,             \
        OPTION_PRECISION

/* The defaults, with what was given put over them. */
frame_options given_frame_options(const invocation *call, const stream *input,
                                  frame_options defaults);

#endif
