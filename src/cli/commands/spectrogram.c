#include "jobs/picture/spectrogram.h"

#include "cli/commands/analysis.h"
#include "cli/picture_options.h"
#include "cli/requests.h"

enum { DEFAULT_RANGE = 120 };

static bool draw(const invocation *call, source *input) {
    const settings *options = call->options;
    const spectrogram_request request = {
        .precision = working_precision(call, input, NULL),
        .size = options->size,
        .window_length = options->win_length,
        .hop = options->hop,
        .window = options->window,
        .average = options->average,
        .scale = options->freq_scale,
        .has_fmin = given(call, OPTION_FMIN),
        .has_fmax = given(call, OPTION_FMAX),
        .has_center = given(call, OPTION_CENTER_FREQ),
        .fmin = options->fmin,
        .fmax = options->fmax,
        .center = options->center_freq,
        .top = options->max,
        .range = given(call, OPTION_RANGE_DB) ? options->range : DEFAULT_RANGE,
        .picture = picture_options(call),
        .pixels = output_request(call, 0, ORDER_C),
    };
    return spectrogram_run(input, &request, &call->limits);
}

static bool run(invocation *call) {
    if (format_is_picture(call->format) &&
        (given(call, OPTION_DTYPE) || given(call, OPTION_ORDER))) {
        return report_fail(call->limits.report,
                           "--%s does not apply to a picture; add --to npy for the pixels",
                           given(call, OPTION_DTYPE) ? "dtype" : "order");
    }
    return with_input(call, draw);
}

const command spectrogram_command = {
    .name = "spectrogram",
    .summary = "draw level against time and frequency",
    .description =
        "One panel a channel, in dB relative to a full-scale sine. The size and hop suit\n"
        "the picture unless they are given. A pixel takes the mean power of its frames\n"
        "and the greatest of its bins. Writes PNG, SVG or PDF, or the pixels in dB as\n"
        ".npy, and draws in colour on a terminal.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_PIXELS,
    .options = OPTIONS(PAIRS_INPUT_OPTIONS, PICTURE_OPTIONS, OPTION_SIZE, OPTION_HOP, OPTION_WINDOW,
                       OPTION_WIN_LENGTH, OPTION_AVERAGE, OPTION_FMIN, OPTION_FMAX,
                       OPTION_CENTER_FREQ, OPTION_FREQ_SCALE, OPTION_MAX_DB, OPTION_RANGE_DB,
                       OPTION_COLORMAP, OPTION_TO, OPTION_DTYPE, OPTION_ORDER, OPTION_PRECISION),
    .examples = EXAMPLES("fftk spectrogram speech.wav -o speech.png",
                         "fftk spectrogram music.wav --freq-scale log --title Duet -o music.pdf",
                         "fftk spectrogram capture.cu8 -r 2.4M --center-freq 100M -o radio.svg",
                         "fftk spectrogram speech.wav --width 224 --height 224 -o pixels.npy"),
    .run = run,
};
