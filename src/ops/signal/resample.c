#include "ops/inputs.h"
#include "ops/signal/rate_change.h"

typedef struct {
    double rate;
} resample_options;

static const option_row rows[] = {
    {POSITIVE("out-rate", "HZ", VALUE_FREQUENCY, resample_options, rate,
              "the sample rate of the result, such as 16k")},
};

static stream *open_resampled(invocation *call) {
    const resample_options *options = call->options;
    if (options->rate == 0) {
        return call_failure(call, "resample needs --out-rate, such as 16k");
    }
    stream *signal = call_input(call, 0);
    if (signal == NULL ||
        !change_rate(signal, "--out-rate", options->rate, call_precision(call, signal, NULL))) {
        return NULL;
    }
    return call_restore_axis(call, signal);
}

const op resample_op = {
    .name = "resample",
    .summary = "change the sample rate",
    .description =
        "Changes the rate by any ratio, with no delay. The response is flat up to 0.9 of\n"
        "the lower Nyquist frequency. Aliases and images are 120 dB down, or 160 dB in\n"
        "double precision. The output is floating-point WAV if it fits one.",
    .examples = EXAMPLES("fftk resample music.wav --out-rate 48k -o music-48k.wav",
                         "fftk resample speech.wav --mono --out-rate 16k --dtype pcm16 -o 16k.wav"),
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .keeps_rate = true,
    .writes = WRITES_SIGNAL,
    .options = &(const option_set)OPTION_SET(rows, resample_options, 0),
    .shared = SHARED(PRECISION_OPTION),
    .open = open_resampled,
};
