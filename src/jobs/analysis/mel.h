/* Mel spectrograms, from (…, samples) to (…, mels, frames). */
#ifndef JOBS_MEL_H
#define JOBS_MEL_H

#include "io/sink.h"
#include "jobs/analysis/frame_options.h"
#include "signal/mel_bank.h"

typedef enum { PRESET_NONE, PRESET_TORCHAUDIO, PRESET_WHISPER } mel_preset;

typedef enum {
    LEVELS_POWER,
    LEVELS_DB,
    LEVELS_WHISPER /* (log10, floored at 8 below its greatest, + 4) / 4 */
} mel_levels;

typedef struct {
    frame_options frames;
    mel_spec bank;
    bool has_fmax; /* otherwise it is half the rate */
    mel_levels levels;
    bool drop_last_frame;
    bool mono;   /* the caller opens the source so */
    double rate; /* the only one allowed, or 0 */
} mel_options;

/* All but the precision. */
mel_options mel_defaults(mel_preset preset);

bool mel_run(source *input, const mel_options *options, const destination *target);

#endif
