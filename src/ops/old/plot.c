#include "ops/picture/plot.h"

#include "ops/old/picture_options.h"
#include "ops/old/requests.h"

static bool draw(const invocation *call, stream *input) {
    const settings *options = settings_of(call);
    plot_request request = {
        .part = options->part,
        .unit = options->unit,
        .level_scale = options->level_scale,
        .limits = picture_value_limits(call),
        .lines = options->lines,
        .has_frequency_scale = was_given(call, OPTION_FREQ_SCALE),
        .frequency_scale = options->freq_scale,
        .square = options->square,
        .has_origin = was_given(call, OPTION_ORIGIN),
        .has_colors = was_given(call, OPTION_COLORMAP),
        .origin = options->origin,
        .picture = picture_options(call),
    };
    request.limits.is_power = options->part == PART_POWER;
    return plot_run(input, &request, &call->limits);
}

static bool run(invocation *call) {
    read_request request = input_request(call, 0);
    stream *input = NULL;
    const bool well = open_requested(call, call->inputs[0], &request, &input) && draw(call, input);
    stream_close(input);
    return well;
}

const op plot_op = {
    .name = "plot",
    .summary = "draw a tensor as lines, a heat map or an image",
    .description = "A line for rank 1, a heat map for rank 2, and a panel for each matrix beyond.\n"
                   "Images keep their colours, and they and square matrices their shape. A first\n"
                   "column named frequency is the x axis; the CSV of transfer gives a Bode plot,\n"
                   "and that of bands bars. Complex input needs --part. A bare heat map has one\n"
                   "pixel an element, unless a size is given.",
    .operands = {"INPUT"},
    .writes = WRITES_PICTURE,
    .old_options =
        OPTIONS(PAIRS_INPUT_OPTIONS, PICTURE_OPTIONS, OPTION_LINES, OPTION_MAX, OPTION_RANGE,
                OPTION_COLORMAP, OPTION_FREQ_SCALE, OPTION_LEVEL_SCALE, OPTION_UNIT, OPTION_LABELS,
                OPTION_SQUARE, OPTION_ORIGIN, OPTION_PART, OPTION_TO, OPTION_RESAMPLE),
    .examples =
        EXAMPLES("fftk plot speech.wav -o waveform.png",
                 "fftk plot scope.csv --lines --duration 0.02 -o scope.svg",
                 "fftk mel speech.wav --db | fftk plot --origin bottom --unit dB -o mel.png",
                 "fftk spectrum music.wav --db | fftk plot --freq-scale log -o spectrum.pdf",
                 "fftk fft2 image.npy --shift | fftk plot --part db --range 60 -o rings.png"),
    .old_run = run,
};
