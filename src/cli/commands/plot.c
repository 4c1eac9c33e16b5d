#include "jobs/picture/plot.h"

#include "cli/commands/analysis.h"
#include "cli/picture_options.h"

static bool draw(const invocation *call, source *input) {
    const settings *options = call->options;
    const plot_request request = {
        .part = options->part,
        .lines = options->lines,
        .has_top = given(call, OPTION_MAX),
        .top = options->max,
        .range = options->range,
        .picture = picture_options(call),
    };
    return plot_run(input, &request, &call->limits);
}

static bool run(invocation *call) {
    return with_input(call, draw);
}

const command plot_command = {
    .name = "plot",
    .summary = "draw a tensor as a line or a heat map",
    .description =
        "A line for rank 1, a heat map with row 0 on top for rank 2, and a panel for each\n"
        "matrix beyond. Complex input needs --part. Here --max and --range default to\n"
        "the extremes of the data, and a bare heat map to one pixel an element.",
    .operands = {"INPUT"},
    .writes = WRITES_PICTURE,
    .options = OPTIONS(PAIRS_INPUT_OPTIONS, PICTURE_OPTIONS, OPTION_LINES, OPTION_MAX, OPTION_RANGE,
                       OPTION_COLORMAP, OPTION_PART, OPTION_TO),
    .examples =
        EXAMPLES("fftk plot speech.wav -o waveform.png",
                 "fftk plot scope.csv --lines --duration 0.02 -o scope.svg",
                 "fftk fft2 image.npy --shift | fftk plot --part db --range 60 -o rings.png"),
    .run = run,
};
