/* The average spectrum of each signal. For a picture of it, see spectrum_plot.h. */
#ifndef OPS_ANALYSIS_SPECTRUM_H
#define OPS_ANALYSIS_SPECTRUM_H

#include "data/sink.h"
#include "ops/analysis/welch.h"
#include "ops/old/deliver.h"

typedef enum {
    SPECTRUM_AMPLITUDE,
    SPECTRUM_POWER,
    SPECTRUM_DENSITY,
    SPECTRUM_GAIN /* |X| of the whole signal, whatever the frames are set to */
} spectrum_scale;

typedef struct {
    welch_options average;
    spectrum_scale scale;
    bool db;
    size_t smooth; /* over 1/N octave; 0 for none */
} spectrum_options;

/* Writes a table. */
bool spectrum_run(stream *input, const spectrum_options *options, const destination *target);

typedef struct {
    size_t signals, rows;
    double *values; /* (1 + signals, rows), the frequencies first. The caller frees it */
} held_spectra;

/* Keeps the same numbers in memory, beside `other_bytes` that the caller holds. */
bool spectrum_hold(stream *input, const spectrum_options *options, size_t other_bytes,
                   held_spectra *held);

#endif
