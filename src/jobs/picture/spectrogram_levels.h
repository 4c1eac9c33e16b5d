/* Folds the frames of signals into pixels, in dB relative to a full-scale sine. */
#ifndef JOBS_SPECTROGRAM_LEVELS_H
#define JOBS_SPECTROGRAM_LEVELS_H

#include "io/source.h"
#include "jobs/picture/spectrogram_rows.h"
#include "signal/analyser.h"
#include "signal/framing.h"

typedef struct {
    source *input; /* knows its length */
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
