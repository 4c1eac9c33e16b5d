#include "ops/old/analysis.h"
#include "ops/old/requests.h"

#include <math.h>

frame_options given_frame_options(const invocation *call, const stream *input,
                                  frame_options defaults) {
    const settings *options = settings_of(call);
    return (frame_options){
        .size = options->size != 0 ? options->size : defaults.size,
        .hop = was_given(call, OPTION_HOP) ? options->hop : defaults.hop,
        .win_length = options->win_length,
        .window = was_given(call, OPTION_WINDOW) ? options->window : defaults.window,
        .pad = was_given(call, OPTION_PAD) ? options->pad : defaults.pad,
        .precision = working_precision(call, input, NULL),
    };
}

welch_options given_welch_options(const invocation *call, const stream *input, size_t default_size,
                                  const char *default_window) {
    const settings *options = settings_of(call);
    return (welch_options){
        .frames = given_frame_options(call, input, (frame_options){.window = default_window}),
        .default_size = default_size,
        .average = options->average,
        .detrend = options->detrend,
        .has_center = was_given(call, OPTION_CENTER_FREQ),
        .center = options->center_freq,
        .fmin = was_given(call, OPTION_FMIN) ? options->fmin : -INFINITY,
        .fmax = was_given(call, OPTION_FMAX) ? options->fmax : INFINITY,
    };
}
