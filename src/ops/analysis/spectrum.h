/* What the table of spectra and their plot share. */
#ifndef OPS_ANALYSIS_SPECTRUM_H
#define OPS_ANALYSIS_SPECTRUM_H

#include "ops/analysis/uneven.h"

typedef enum {
    SPECTRUM_AMPLITUDE,
    SPECTRUM_POWER,
    SPECTRUM_DENSITY,
    SPECTRUM_ASD, /* the root of the density */
    SPECTRUM_GAIN /* |X| of the whole signal */
} spectrum_scale;

typedef struct {
    spectrum_scale scale;
    bool db;
    size_t smooth; /* over 1/N octave; 0 for none */
    bool radial;
    axis_list axes;
} spectrum_options;

/* The (signals, frequency) spectra of an input. They are made a signal
 * at a time as they are poured. A plot says how many bins it wants in a narrow band; a table gives
 * 0. */
stream *spectrum_of(invocation *call, stream *input, double wanted_bins);

/* The same for an input that is fitted. */
stream *spectrum_fitted(const invocation *call, uneven *fit);

/* The table of --radial. */
stream *spectrum_radial(invocation *call);

/* The spectra of all the call's inputs, in one picture. */
bool spectrum_plot(invocation *call);

#endif
