#include "jobs/analysis/stft.h"
#include "cli/commands/analysis.h"
#include "jobs/run/stage.h"

static bool analyse(const invocation *call, source *input) {
    const frame_options options = given_frame_options(call, input, (frame_options){0});
    const destination target = output_target(call, source_describe(input)->rate, ORDER_F);
    return stft_stage(&input, &options) && stage_drain(input, &target);
}

static bool run(invocation *call) {
    return with_input(call, analyse);
}

const command stft_command = {
    .name = "stft",
    .summary = "short-time Fourier transform",
    .description = "Writes (..., bins, frames), unscaled, as librosa does. The size is 2048, the\n"
                   "window hann, and the hop a quarter of the window. The output is in Fortran\n"
                   "order, and with --to raw each frame is written once its samples have come.",
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = OPTIONS(FRAME_OPTIONS, OPTION_RESAMPLE, TENSOR_OPTIONS),
    .examples =
        EXAMPLES("fftk stft speech.wav -o frames.npy",
                 "fftk stft music.wav -n 512 --hop 128 --part db -o levels.npy",
                 "fftk stft --from cu8 -n 256 --part power --to raw < capture.cu8 > power.raw"),
    .run = run,
};
