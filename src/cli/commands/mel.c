#include "jobs/analysis/mel.h"
#include "cli/commands/analysis.h"

static bool run(invocation *call) {
    const settings *asked = call->options;
    mel_options options = mel_defaults(asked->preset);
    source_request request = input_request(call, 0);
    request.mono = request.mono || options.mono;
    source *input = NULL;
    if (!open_requested(call, call->inputs[0], &request, &input)) {
        return false;
    }
    options.frames = given_frame_options(call, input, options.frames);
    options.bank.mels = given(call, OPTION_MELS) ? asked->mels : options.bank.mels;
    options.bank.fmin = asked->fmin;
    options.bank.fmax = asked->fmax;
    options.has_fmax = given(call, OPTION_FMAX);
    options.bank.scale = asked->htk ? MEL_HTK : options.bank.scale;
    options.bank.norm = given(call, OPTION_MEL_NORM) ? asked->mel_norm : options.bank.norm;
    options.levels = asked->db ? LEVELS_DB : options.levels;
    const destination target = output_target(call, source_describe(input)->rate, ORDER_F);
    const bool well = mel_run(input, &options, &target);
    source_close(input);
    return well;
}

const command mel_command = {
    .name = "mel",
    .summary = "mel spectrogram, as features for a model",
    .description = "Writes (..., mels, frames) of power in Fortran order, as librosa does. Frames\n"
                   "are those of stft, and the filters span 0 to half the rate. --preset whisper\n"
                   "takes 16 kHz only, and writes that model's log levels.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_TENSOR,
    .options = OPTIONS(FRAME_OPTIONS, OPTION_MELS, OPTION_FMIN, OPTION_FMAX, OPTION_HTK,
                       OPTION_MEL_NORM, OPTION_DB, OPTION_PRESET, TENSOR_OPTIONS),
    .examples = EXAMPLES("fftk mel music.wav --mels 64 --fmax 8k --db -o mel.npy",
                         "fftk mel speech.wav --preset whisper -o features.npy"),
    .run = run,
};
