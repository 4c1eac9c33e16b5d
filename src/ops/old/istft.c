#include "ops/analysis/istft.h"
#include "data/signals.h"
#include "ops/old/analysis.h"
#include "ops/old/deliver.h"
#include "ops/old/requests.h"

static bool synthesise(const invocation *call, stream *input) {
    const bool has_length = was_given(call, OPTION_LENGTH);
    const istft_options options = {
        .frames = given_frame_options(call, input, (frame_options){0}),
        .two_sided = settings_of(call)->two_sided,
        .length = has_length ? settings_of(call)->length : call->like.length,
        .like = has_length ? NULL : call->like.name,
    };
    if (options.like != NULL && options.length == 0) {
        return report_fail(call->limits.report, "%s: the file of --like is empty", options.like);
    }
    const destination target = output_target(call, signals_rate(input), ORDER_C);
    return istft_run(input, &options, &target);
}

static bool run(invocation *call) {
    if (was_given(call, OPTION_START) || was_given(call, OPTION_DURATION)) {
        return report_fail(call->limits.report,
                           "--start and --duration count samples, not frames; give them to stft");
    }
    return with_input(call, synthesise);
}

const op istft_op = {
    .name = "istft",
    .summary = "inverse short-time Fourier transform",
    .description =
        "Turns (..., bins, frames) back into samples. Give it the options that stft had.\n"
        "The size is 2*(bins - 1), or the bins with --two-sided. --like or --length\n"
        "restores the samples after the last whole hop.",
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .old_options = OPTIONS(FRAME_OPTIONS, OPTION_LENGTH, OPTION_TWO_SIDED, TENSOR_OPTIONS),
    .examples = EXAMPLES("fftk stft speech.wav | fftk istft --like speech.wav -o again.wav",
                         "fftk stft z.npy -n 16 | fftk istft --two-sided --length 64 -o again.npy"),
    .old_run = run,
};
