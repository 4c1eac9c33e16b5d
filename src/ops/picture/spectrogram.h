/* What the files of the spectrogram share. */
#ifndef OPS_PICTURE_SPECTROGRAM_H
#define OPS_PICTURE_SPECTROGRAM_H

#include "ops/analysis/frame_options.h"
#include "ops/analysis/power_fold.h"
#include "ops/picture/spectrogram_rows.h"
#include "ops/picture/spectrogram_scale.h"

typedef struct {
    stream *input;        /* measured: see data/signals.h */
    frame_options frames; /* a length of 0 is what suits the picture */
    average_mode average;
    window taper;
    row_grid grid;
} spectrogram;

/* Describes a fold whose frames suit `length` samples in `columns` columns, and sets the window's
 * length. Frame k is centred on sample k·hop. */
bool spectrogram_choose_frames(spectrogram *job, size_t length, size_t columns, power_fold *fold);

/* Makes sums of |X|², times `factor`, the power relative to a full-scale sine. */
void spectrogram_scale(const power_fold *fold, double *power, double factor);

/* Fills (signals, rows, columns) in dB, with the lowest frequency first. The columns divide the
 * samples evenly, so the input must know its length. */
bool spectrogram_levels(spectrogram *job, size_t columns, double *levels);

/* The same, by wavelets. */
bool spectrogram_wavelet_levels(spectrogram *job, size_t columns, double *levels);

/* Draws in text as the samples arrive. */
bool spectrogram_live(spectrogram *job, const invocation *call, const picture_request *picture,
                      level_scale scale);

#endif
