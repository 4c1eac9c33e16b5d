#include "jobs/signal/resample.h"
#include "cli/requests.h"
#include "jobs/run/stage.h"

static bool resample(const invocation *call, source *input) {
    if (!out_rate_stage(&input, call->options->out_rate, working_precision(call, input, NULL))) {
        return false;
    }
    const destination target = signal_target(call, input);
    return stage_drain(input, &target);
}

static bool run(invocation *call) {
    return given(call, OPTION_OUT_RATE)
               ? with_input(call, resample)
               : report_fail(call->limits.report, "resample needs --out-rate, such as 16k");
}

const command resample_command = {
    .name = "resample",
    .summary = "change the sample rate",
    .description =
        "Changes the rate by any ratio, with no delay. The response is flat up to 0.9 of\n"
        "the lower Nyquist frequency. Aliases and images are 120 dB down, or 160 dB in\n"
        "double precision. The output is floating-point WAV if it fits one.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .keeps_rate = true,
    .writes = WRITES_TENSOR,
    .options = OPTIONS(OPTION_OUT_RATE, TENSOR_OPTIONS),
    .examples = EXAMPLES("fftk resample music.wav --out-rate 48k -o music-48k.wav",
                         "fftk resample speech.wav --mono --out-rate 16k --dtype pcm16 -o 16k.wav"),
    .run = run,
};
