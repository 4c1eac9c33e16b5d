#include <math.h>

#include "data/signals.h"
#include "ops/inputs.h"
#include "ops/signal/rate_change.h"

typedef struct {
    double frequency, rate, center;
} tune_options;

static const option_row rows[] = {
    {VALUE("freq", "HZ", VALUE_FREQUENCY, tune_options, frequency,
           "the middle of the channel to keep, such as 100.3M")},
    {POSITIVE("out-rate", "HZ", VALUE_FREQUENCY, tune_options, rate,
              "the sample rate of the result, such as 48k")},
    {VALUE("center-freq", "HZ", VALUE_FREQUENCY, tune_options, center,
           "the frequency that complex input was tuned to")},
};

static bool check_in_band(const stream *signal, double frequency, double center) {
    const double reach = signals_rate(signal) / 2;
    return fabs(frequency - center) <= reach ||
           stream_fail(signal, "--freq %.12g lies outside its band, from %.12g to %.12g Hz%s",
                       frequency, center - reach, center + reach,
                       center == 0 && signal->layout.type.is_complex
                           ? "; --center-freq says where a radio was tuned"
                           : "");
}

static stream *open_tuned(invocation *call) {
    const tune_options *options = call->options;
    if (!given(call, &options->frequency)) {
        return call_failure(call, "tune needs --freq, the middle of the channel to keep");
    }
    if (options->rate == 0) {
        return call_failure(call, "tune needs --out-rate, such as 48k");
    }
    stream *signal = call_input(call, 0);
    if (signal == NULL || !require_rate(signal, "--freq")) {
        return NULL;
    }
    const double center = given(call, &options->center) ? options->center : signals_center(signal);
    if (!check_in_band(signal, options->frequency, center) ||
        !shift_and_change_rate(signal, center - options->frequency, options->rate,
                               call_precision(call, signal, NULL), call_ends(call))) {
        return NULL;
    }
    signals_axis(signal)->center = options->frequency;
    return call_restore_axis(call, signal);
}

const op tune_op = {
    .name = "tune",
    .summary = "pick one channel out of a radio capture",
    .description =
        "Moves --freq to 0 Hz and resamples, as resample does. The result is complex,\n"
        "with --freq as its centre, and is flat over 0.9 of --out-rate. The input's own\n"
        "centre is that of --center-freq, or else what the file says, or else 0.",
    .examples = EXAMPLES("fftk tune capture.cu8 -r 2.4M --freq 300k --out-rate 48k -o channel.wav"),
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .keeps_rate = true,
    .writes = WRITES_SIGNAL,
    .options = &(const option_set)OPTION_SET(rows, tune_options, 0),
    .shared = SHARED(ENDS_OPTION, PRECISION_OPTION),
    .open = open_tuned,
};
