/* mel, and mfcc, which takes the same options. */
#include "ops/analysis/mel.h"

#include "base/checked.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/analysis/pieces.h"
#include "ops/inputs.h"
#include "ops/signal/rate_change.h"

enum { MOST_MELS = 1 << 20, WHISPER_RATE = 16000 };

static const choice norms[] = {{"slaney", MEL_EQUAL_AREA}, {"none", MEL_EQUAL_HEIGHT}, {0}};
static const choice presets[] = {
    {"torchaudio", PRESET_TORCHAUDIO}, {"whisper", PRESET_WHISPER}, {"kaldi", PRESET_KALDI}, {0}};

static const option_row rows[] = {
    {POSITIVE("mels", "N", VALUE_COUNT, mel_options, bank.mels,
              "the number of mel bands (default 128)"),
     .most = MOST_MELS},
    {VALUE("fmin", "HZ", VALUE_FREQUENCY, mel_options, bank.fmin, "the lowest frequency")},
    {VALUE("fmax", "HZ", VALUE_FREQUENCY, mel_options, bank.fmax, "the highest frequency")},
    {FLAG("htk", mel_options, htk, "use HTK's mel scale in place of Slaney's")},
    {CHOICE("mel-norm", norms, mel_options, bank.norm,
            "slaney, the default, gives each filter the same area")},
    {FLAG("db", mel_options, db, "write decibels")},
    {CHOICE("preset", presets, mel_options, preset,
            "make that program's features; other options override its settings")},
    {POSITIVE("chunk", "TIME", VALUE_TIME, mel_options, chunk,
              "cut the signal into pieces of this length, and pad the last with zeros")},
    {POSITIVE("coeffs", "N", VALUE_COUNT, mel_options, coeffs,
              "the number of coefficients (default 20)"),
     .most = MOST_MELS},
};
static const option_set mel_option_set = OPTION_SET(rows, mel_options, .preset = PRESET_NONE);

/* The coefficients and the lifter are those of mfcc. */
static const mel_options preset_options[] = {
    [PRESET_NONE] = {.bank = {.mels = 128}, .coeffs = 20},
    [PRESET_TORCHAUDIO] = {.frames = {.size = 400, .hop = 200, .pad = PAD_REFLECT},
                           .bank = {.mels = 128, .scale = MEL_HTK, .norm = MEL_EQUAL_HEIGHT},
                           .coeffs = 40},
    [PRESET_WHISPER] = {.frames = {.size = 400, .hop = 160, .pad = PAD_REFLECT},
                        .bank = {.mels = 80},
                        .levels = LEVELS_WHISPER,
                        .coeffs = 20},
    [PRESET_KALDI] = {.frames = {.pad = PAD_NONE, .cuts_times = true},
                      .bank = {.mels = 23,
                               .fmin = 20,
                               .scale = MEL_HTK,
                               .norm = MEL_EQUAL_HEIGHT,
                               .is_straight_in_mels = true},
                      .levels = LEVELS_KALDI,
                      .coeffs = 13,
                      .lifter = 22},
};

/* The preset, with the options that were given put over it. */
static mel_options settle_options(const invocation *call, double rate, bool is_cepstrum) {
    const mel_options *asked = call->options;
    mel_options options = preset_options[asked->preset];
    mel_spec *bank = &options.bank;
    options.preset = asked->preset;
    options.chunk = asked->chunk;
    bank->mels = given(call, &asked->bank.mels) ? asked->bank.mels : bank->mels;
    bank->fmin = given(call, &asked->bank.fmin) ? asked->bank.fmin : bank->fmin;
    bank->fmax = given(call, &asked->bank.fmax) ? asked->bank.fmax : rate / 2;
    bank->norm = given(call, &asked->bank.norm) ? asked->bank.norm : bank->norm;
    bank->scale = asked->htk ? MEL_HTK : bank->scale;
    if (asked->db || (is_cepstrum && options.levels == LEVELS_POWER)) {
        options.levels = asked->db ? LEVELS_DB : LEVELS_NEAR_PEAK;
    }
    options.coeffs = !is_cepstrum                  ? 0
                     : given(call, &asked->coeffs) ? asked->coeffs
                                                   : size_min(options.coeffs, bank->mels);
    return options;
}

static bool check_input(const stream *signals) {
    if (signals->layout.type.is_complex) {
        return stream_fail(signals, "mel needs a real signal, not %s; see cast --part",
                           dtype_name(signals->layout.type));
    }
    return signals_rate(signals) != 0
               ? signals_require_time_unit(signals, "mel")
               : stream_fail(signals, "mel needs the sample rate; give --rate");
}

static bool check_options(const invocation *call, const mel_options *options) {
    const mel_spec *bank = &options->bank;
    if (options->coeffs > bank->mels) {
        return call_fail(call, "--coeffs %zu is more than --mels %zu", options->coeffs, bank->mels);
    }
    return (bank->fmin >= 0 && bank->fmin < bank->fmax) ||
           call_fail(call, "--fmin %g must be 0 or more, and below --fmax %g", bank->fmin,
                     bank->fmax);
}

/* Settled first, the levels are computed by one team of threads and not through the cut. */
static bool drop_last_frame(stream *levels) {
    return stream_settle(levels) && stream_cut(levels, 0, signals_length(&levels->layout) - 1);
}

static stream *open_features(invocation *call, bool is_cepstrum) {
    const bool is_whisper = ((const mel_options *)call->options)->preset == PRESET_WHISPER;
    read_request request = call_request(call, 0);
    request.select.mono = request.select.mono || is_whisper;
    stream *signals = call_open(call, call->inputs[0], &request);
    if (signals == NULL || !check_input(signals) ||
        (is_whisper &&
         !resample_stage(signals, WHISPER_RATE, call_precision(call, signals, NULL)))) {
        return NULL;
    }
    mel_options options = settle_options(call, signals_rate(signals), is_cepstrum);
    /* A model takes one piece at a time, so each lies in one place. */
    call->usual_order = options.chunk != 0 ? ORDER_C : ORDER_F;
    const bool well = call_frame_options(call, signals, signals_rate(signals), &options.frames) &&
                      check_options(call, &options) &&
                      (options.chunk == 0 || pieces_cut(signals, options.chunk)) &&
                      mel_levels_add(signals, &options) &&
                      (!is_whisper || drop_last_frame(signals)) && mel_finish(signals, &options);
    return well ? signals : NULL;
}

static stream *open_mel(invocation *call) {
    return open_features(call, false);
}

static stream *open_mfcc(invocation *call) {
    return open_features(call, true);
}

const op mel_op = {
    .name = "mel",
    .summary = "mel spectrogram, as features for a model",
    .description = "Writes (..., mels, frames) of power in Fortran order, as librosa does. Frames\n"
                   "are those of stft, so --size also changes the default hop. The filters span 0\n"
                   "to half the rate. --preset torchaudio is MelSpectrogram, kaldi is fbank, and\n"
                   "whisper is that model's log levels, of the input in mono at 16 kHz.",
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_TENSOR,
    .options = &mel_option_set,
    .own = "mels fmin fmax htk mel-norm db preset chunk",
    .shared = SHARED({&frame_option_set, NULL}, RESAMPLE_OPTION, PRECISION_OPTION),
    .examples = EXAMPLES("fftk mel music.wav --mels 64 --fmax 8k --db -o mel.npy",
                         "fftk mel speech.wav --preset whisper --chunk 30 -o features.npy"),
    .open = open_mel,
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
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_TENSOR,
    .options = &mel_option_set,
    .shared = SHARED({&frame_option_set, NULL}, RESAMPLE_OPTION, PRECISION_OPTION),
    .examples =
        EXAMPLES("fftk mfcc speech.wav -o mfcc.npy",
                 "fftk mfcc speech.wav --coeffs 13 --mels 40 -n 25ms --hop 10ms -o mfcc.npy"),
    .open = open_mfcc,
};
