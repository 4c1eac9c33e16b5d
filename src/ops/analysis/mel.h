/* Mel spectrograms and their cepstra, from (…, samples) to (…, mels or coefficients, frames). */
#ifndef OPS_ANALYSIS_MEL_H
#define OPS_ANALYSIS_MEL_H

#include "data/sink.h"
#include "ops/analysis/frame_options.h"
#include "ops/old/deliver.h"
#include "signal/mel_bank.h"

typedef enum { PRESET_NONE, PRESET_TORCHAUDIO, PRESET_WHISPER, PRESET_KALDI } mel_preset;

enum { WHISPER_RATE = 16000 };

typedef enum {
    LEVELS_POWER,
    LEVELS_DB,
    LEVELS_NEAR_PEAK, /* decibels, floored at 80 below their greatest */
    LEVELS_WHISPER,   /* (log10, floored at 8 below its greatest, + 4) / 4 */
    LEVELS_KALDI      /* the natural logarithm */
} mel_levels;

typedef struct {
    frame_options frames;
    bool has_kaldi_frames; /* see kaldi_frames.h */
    mel_spec bank;
    bool has_fmax; /* otherwise it is half the rate */
    mel_levels levels;
    bool drop_last_frame;
    double chunk;  /* seconds in each piece that is taken as a signal of its own; 0 for none */
    size_t coeffs; /* of the levels' cosine transform; 0 for the levels themselves */
    double lifter; /* L, where coefficient c is multiplied by 1 + L/2·sin(πc / L); 0 for none */
} mel_options;

/* All but the precision. The Whisper preset also wants its input in mono, at WHISPER_RATE. */
mel_options mel_defaults(mel_preset preset);
mel_options mfcc_defaults(mel_preset preset);

bool mel_run(stream *input, const mel_options *options, const destination *target);

#endif
