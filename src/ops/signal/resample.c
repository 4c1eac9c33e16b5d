#include <math.h>

#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/signal/rate_change.h"

typedef struct {
    double rate;
} resample_options;

static const option_row rows[] = {
    {POSITIVE("out-rate", "HZ", VALUE_FREQUENCY, resample_options, rate,
              "the sample rate of the result, such as 16k")},
};

/* A change of rate there and back gains up to one sample of the lower rate, which needs no word. */
static bool match_length(stream *signal, const like_info *like, double old_rate) {
    if (!stream_learn_shape(signal)) {
        return false;
    }
    const size_t length = signals_length(&signal->layout);
    const bool is_longer = length > like->length;
    const size_t gap = is_longer ? length - like->length : like->length - length;
    if ((double)gap > ceil(like->rate / old_rate)) {
        report_warn(signal->limits->report, "%s: %zu %s, to match the length of %s", signal->name,
                    gap, is_longer ? "samples are cut from its end" : "zeros are added at its end",
                    like->name);
    }
    return gap == 0 || (is_longer ? stream_cut(signal, 0, like->length)
                                  : stream_pad(signal, signal->layout.rank - 1, 0, gap));
}

/* Without --out-rate, --like describes the result, and so says nothing of the input's rate. */
static stream *open_resampled(invocation *call) {
    const resample_options *options = call->options;
    const bool is_like = options->rate == 0;
    if (is_like && call->like.name == NULL) {
        return call_failure(call, "resample needs --out-rate, such as 16k, or --like");
    }
    if (is_like && call->like.rate == 0) {
        return call_failure(call, "--like: %s has no sample rate; give --out-rate",
                            call->like.name);
    }
    read_request request = call_request(call, 0);
    if (is_like) {
        const input_options *inputs = options_of(call->values, &input_option_set);
        request.select.rate = inputs->rate;
    }
    stream *signal = call_open(call, call->inputs[0], &request);
    if (signal == NULL) {
        return NULL;
    }
    const double old_rate = signals_rate(signal);
    const bool well = change_rate(signal, is_like ? "--like" : "--out-rate",
                                  is_like ? call->like.rate : options->rate,
                                  call_precision(call, signal, NULL), call_ends(call)) &&
                      (!is_like || match_length(signal, &call->like, old_rate));
    return well ? call_restore_axis(call, signal) : NULL;
}

const op resample_op = {
    .name = "resample",
    .summary = "change the sample rate",
    .description =
        "Changes the rate by any ratio, with no delay. The response is flat up to 0.9 of\n"
        "the lower Nyquist frequency. Aliases and images are 120 dB down, or 160 dB in\n"
        "double precision. The output is floating-point WAV if it fits one.\n"
        "In place of --out-rate, --like FILE gives that file's rate and length.",
    .examples = EXAMPLES("fftk resample music.wav --out-rate 48k -o music-48k.wav",
                         "fftk resample speech.wav --mono --out-rate 16k --dtype pcm16 -o 16k.wav"),
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .keeps_rate = true,
    .writes = WRITES_SIGNAL,
    .options = &(const option_set)OPTION_SET(rows, resample_options, 0),
    .shared = SHARED(ENDS_OPTION, PRECISION_OPTION),
    .open = open_resampled,
};
