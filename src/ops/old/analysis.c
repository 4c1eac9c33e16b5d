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
