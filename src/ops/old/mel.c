/* mel, and mfcc, which takes the same options. */
#include "ops/analysis/mel.h"
#include "base/checked.h"
#include "data/signals.h"
#include "ops/old/analysis.h"
#include "ops/old/deliver.h"
#include "ops/old/requests.h"
#include "ops/signal/rate_change.h"

#define MEL_OPTIONS                                                                                \
    FRAME_OPTIONS, OPTION_MELS, OPTION_FMIN, OPTION_FMAX, OPTION_HTK, OPTION_MEL_NORM, OPTION_DB,  \
        OPTION_PRESET, OPTION_CHUNK, TENSOR_OPTIONS

static bool open_speech(const invocation *call, stream **input) {
    const bool is_whisper = settings_of(call)->preset == PRESET_WHISPER;
    read_request request = input_request(call, 0);
    request.select.mono = request.select.mono || is_whisper;
    return open_requested(call, call->inputs[0], &request, input) &&
           (!is_whisper || signals_rate(*input) == 0 ||
            resample_stage(*input, WHISPER_RATE, working_precision(call, *input, NULL)));
}

static bool make_features(const invocation *call, stream *input, mel_options options) {
    const settings *asked = settings_of(call);
    options.frames = given_frame_options(call, input, options.frames);
    options.bank.mels = was_given(call, OPTION_MELS) ? asked->mels : options.bank.mels;
    options.bank.fmin = was_given(call, OPTION_FMIN) ? asked->fmin : options.bank.fmin;
    options.bank.fmax = asked->fmax;
    options.has_fmax = was_given(call, OPTION_FMAX);
    options.bank.scale = asked->htk ? MEL_HTK : options.bank.scale;
    options.bank.norm = was_given(call, OPTION_MEL_NORM) ? asked->mel_norm : options.bank.norm;
    options.levels = asked->db ? LEVELS_DB : options.levels;
    options.chunk = asked->chunk;
    options.coeffs = was_given(call, OPTION_COEFFS) ? asked->coeffs
                                                    : size_min(options.coeffs, options.bank.mels);
    /* A model takes one piece at a time, so each lies in one place. */
    const destination target =
        output_target(call, signals_rate(input), options.chunk != 0 ? ORDER_C : ORDER_F);
    return mel_run(input, &options, &target);
}

static bool run_with(const invocation *call, mel_options defaults) {
    stream *input = NULL;
    invocation timed;
    settings asked;
    const bool well = open_speech(call, &input) &&
                      timed_call(call, signals_rate(input), &timed, &asked) &&
                      make_features(&timed, input, defaults);
    stream_close(input);
    return well;
}

static bool run_mel(invocation *call) {
    return run_with(call, mel_defaults(settings_of(call)->preset));
}

static bool run_mfcc(invocation *call) {
    return run_with(call, mfcc_defaults(settings_of(call)->preset));
}

const op mel_op = {
    .name = "mel",
    .summary = "mel spectrogram, as features for a model",
    .description = "Writes (..., mels, frames) of power in Fortran order, as librosa does. Frames\n"
                   "are those of stft, so --size also changes the default hop. The filters span 0\n"
                   "to half the rate. --preset torchaudio is MelSpectrogram, kaldi is fbank, and\n"
                   "whisper is that model's log levels, of the input in mono at 16 kHz.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_TENSOR,
    .old_options = OPTIONS(MEL_OPTIONS),
    .examples = EXAMPLES("fftk mel music.wav --mels 64 --fmax 8k --db -o mel.npy",
                         "fftk mel speech.wav --preset whisper --chunk 30 -o features.npy"),
    .old_run = run_mel,
};

const op mfcc_op = {
    .name = "mfcc",
    .summary = "mel-frequency cepstral coefficients",
    .description =
        "Writes (..., coefficients, frames), as librosa does: the cosine transform of\n"
        "the decibels of mel, floored at 80 below their greatest. --db drops the floor.\n"
        "--preset torchaudio is MFCC, with 40 coefficients, kaldi is mfcc, with 13, and\n"
        "whisper transforms that model's levels.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_TENSOR,
    .old_options = OPTIONS(MEL_OPTIONS, OPTION_COEFFS),
    .examples =
        EXAMPLES("fftk mfcc speech.wav -o mfcc.npy",
                 "fftk mfcc speech.wav --coeffs 13 --mels 40 -n 25ms --hop 10ms -o mfcc.npy"),
    .old_run = run_mfcc,
};
