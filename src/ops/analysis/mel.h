/* The steps of mel and mfcc, from (…, samples) to (…, mels or coefficients, frames). */
#ifndef OPS_ANALYSIS_MEL_H
#define OPS_ANALYSIS_MEL_H

#include "ops/analysis/frame_options.h"
#include "signal/mel_bank.h"

typedef enum { PRESET_NONE, PRESET_TORCHAUDIO, PRESET_WHISPER, PRESET_KALDI } mel_preset;

typedef enum {
    LEVELS_POWER,
    LEVELS_DB,
    LEVELS_NEAR_PEAK, /* decibels, floored at 80 below their greatest */
    LEVELS_WHISPER,   /* (log10, floored at 8 below its greatest, + 4) / 4 */
    LEVELS_KALDI      /* the natural logarithm */
} mel_levels;

typedef struct {
    mel_preset preset;
    frame_options frames;
    mel_spec bank;
    mel_levels levels;
    bool htk, db;  /* these flags set bank.scale and `levels` */
    double chunk;  /* seconds in each piece that is taken as a signal of its own; 0 for none */
    size_t coeffs; /* of the levels' cosine transform; 0 for the levels themselves */
    double lifter; /* L, where coefficient c is multiplied by 1 + L/2·sin(πc / L); 0 for none */
} mel_options;

/* The labelled levels of real signals with a rate. Those that want a floor come in decibels. */
bool mel_levels_add(stream *signals, const mel_options *options);

/* Floors such levels below their greatest, and takes their cosine transform, as far as the options
 * say. */
bool mel_finish(stream *levels, const mel_options *options);

#endif
