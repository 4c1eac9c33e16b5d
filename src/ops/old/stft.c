#include "ops/analysis/stft.h"
#include "data/run/stage.h"
#include "data/signals.h"
#include "ops/old/analysis.h"
#include "ops/old/deliver.h"
#include "ops/old/requests.h"

static bool analyse(const invocation *call, stream *input) {
    const frame_options options = given_frame_options(call, input, (frame_options){0});
    const destination target = output_target(call, signals_rate(input), ORDER_F);
    return stft_stage(input, &options) && stage_drain(input, &target);
}

static bool run(invocation *call) {
    return with_input(call, analyse);
}

const op stft_op = {
    .name = "stft",
    .summary = "short-time Fourier transform",
    .description = "Writes (..., bins, frames), unscaled, as librosa does. The size is 2048, the\n"
                   "window hann, and the hop a quarter of the window. The output is in Fortran\n"
                   "order, and with --to raw each frame is written once its samples have come.",
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .old_options = OPTIONS(FRAME_OPTIONS, OPTION_RESAMPLE, TENSOR_OPTIONS),
    .examples =
        EXAMPLES("fftk stft speech.wav -o frames.npy",
                 "fftk stft music.wav -n 512 --hop 128 --part db -o levels.npy",
                 "fftk stft --from cu8 -n 256 --part power --to raw < capture.cu8 > power.raw"),
    .old_run = run,
};
