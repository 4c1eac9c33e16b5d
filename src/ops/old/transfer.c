#include "ops/measure/transfer.h"
#include "ops/old/analysis.h"
#include "ops/old/deliver.h"
#include "ops/old/measure.h"
#include "ops/old/requests.h"

enum { DEFAULT_SIZE = 8192 };

#define PLOT_OPTIONS CHART_OPTIONS, OPTION_FREQ_SCALE

static bool measure(const invocation *call, const pair *both) {
    picture_request plot = picture_options(call);
    plot.title = plot.title != NULL ? plot.title : "Transfer function";
    const axis_scale usual_scale = pair_type(both).is_complex ? AXIS_LINEAR : AXIS_LOG;
    const transfer_options options = {
        .average = given_welch_options(call, both->inputs[0], DEFAULT_SIZE, NULL),
        .plot = format_is_picture(call->format) ? &plot : NULL,
        .frequency_scale =
            was_given(call, OPTION_FREQ_SCALE) ? settings_of(call)->freq_scale : usual_scale,
        .gains = picture_value_limits(call),
    };
    const destination target = output_target(call, both->rate, ORDER_C);
    return transfer_run(both, &options, &target);
}

static bool run(invocation *call) {
    return check_chart_options(call, OPTIONS(PLOT_OPTIONS)) && with_watched(call, false, measure);
}

const op transfer_op = {
    .name = "transfer",
    .summary = "gain, phase and coherence from a stimulus to a response",
    .description = "The response from the stimulus X to Y, averaged over hann-windowed frames of\n"
                   "8192 samples that overlap by half. A coherence well below 1 marks a frequency\n"
                   "at which the result is in doubt. As a picture it is a Bode plot. One input\n"
                   "stands for both, with the stimulus first.",
    .operands = {"X", "Y"},
    .takes_one_too = true,
    .selects_all = true,
    .works_in_hertz = true,
    .writes = WRITES_SPECTRUM,
    .old_options =
        OPTIONS(OPTION_SIZE_OR_ALL, OPTION_HOP, OPTION_WINDOW, OPTION_DETREND, OPTION_FMIN,
                OPTION_FMAX, OPTION_CENTER_FREQ, MEASURE_OPTIONS, PLOT_OPTIONS),
    .examples = EXAMPLES("fftk convolve speech.wav room.wav -o heard.wav --dtype float32",
                         "fftk transfer speech.wav heard.wav -o bode.png",
                         "fftk transfer scope.csv --column 3,2 -n 256 -o response.csv"),
    .old_run = run,
};
