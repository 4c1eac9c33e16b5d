/* Folds the frames of signals into pixels, in dB relative to a full-scale sine. */
#ifndef OPS_PICTURE_SPECTROGRAM_LEVELS_H
#define OPS_PICTURE_SPECTROGRAM_LEVELS_H

#include "data/stream.h"
#include "ops/picture/spectrogram_rows.h"
#include "signal/analyser.h"
#include "signal/framing.h"

typedef struct {
    stream *input; /* knows its length */
    dtype type;
    const window *taper;
    framing cut; /* frame k is centred on sample k·hop */
    average_mode average;
    const row_grid *grid;
    size_t columns; /* divide the samples evenly */
} level_spec;

/* Fills (signals, rows, columns), with the lowest frequency first. */
bool spectrogram_levels(const level_spec *spec, double *levels);

#endif
