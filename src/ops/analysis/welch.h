/* Welch's average over whole signals: its options, its frames and its bins. */
#ifndef OPS_ANALYSIS_WELCH_H
#define OPS_ANALYSIS_WELCH_H

#include "ops/analysis/band.h"
#include "ops/analysis/frame_options.h"
#include "ops/analysis/power_fold.h"
#include "ops/inputs.h"

typedef struct {
    average_mode average;
    detrend_mode detrend;
} average_options;

extern const option_set average_option_set;

/* For an op's `shared` list: any of "size hop window", any of "average detrend", and the band. */
#define WELCH_OPTIONS(of_frames, of_average)                                                       \
    {&segment_option_set, of_frames}, {&average_option_set, of_average}, {&band_option_set, NULL}, \
        PRECISION_OPTION, RESAMPLE_OPTION

/* What a narrow band gets, as far as the signal allows. */
enum { WELCH_BAND_BINS = 100 };

/* Starts zeroed, must not move once it is planned, and is released whatever became of it. */
typedef struct {
    /* welch_read_options sets these, and the caller may then change them. */
    frame_options frames; /* a size of SIZE_MAX is the whole signal; the pad is not used */
    band range;

    /* The caller sets these. */
    size_t default_size;
    double wanted_bins;  /* or 0: without --size, frames grow to give a narrow band so many */
    bool may_pad;        /* with zeros, if even the whole signal gives too few for a curve */
    bool is_for_tones;   /* bursts are sought, and a median is not raised to suit noise */
    bool keeps_outlines; /* of real signals, for frames that overlap */
    bool counts_all;     /* unless the user chose the frames: see power_fold */
    bool is_cross;       /* see power_fold */

    /* welch_plan sets these. */
    size_t size;
    window taper;
    power_fold fold;

    /* welch_choose_rows sets these: the bins within --fmin and --fmax, in rising order. */
    ptrdiff_t first_bin;
    size_t rows;

    /* The rest is private. */
    bool takes_median;
    bool (*visit)(void *context, power_total *total);
    void *context;
} welch;

bool welch_read_options(welch *average, const invocation *call, stream *input);
bool welch_plan(welch *average);

/* Visits each signal in C order with its average power. A cross spectrum is visited once, with its
 * sums as they are. */
bool welch_run(welch *average, bool (*visit)(void *context, power_total *total), void *context);
void welch_release(welch *average);

/* Fails if there are none. */
bool welch_choose_rows(welch *average);
axis_label welch_row_label(const welch *average);

/* The place of a row in FFT order. */
static inline size_t welch_bin(const welch *average, size_t row) {
    const ptrdiff_t bin = average->first_bin + (ptrdiff_t)row;
    return (size_t)(bin < 0 ? bin + (ptrdiff_t)average->fold.bins : bin);
}

/* The mean of |x|² that a signal's power stands for, from bin `first` up. */
double welch_mean_square(const welch *average, const double *power, size_t first);

/* A complex signal also has negative bins. */
double welch_frequency(const welch *average, double bin);

/* Whether a frequency is within --fmin and --fmax, give or take its rounding. */
bool welch_keeps(const welch *average, double frequency);

/* Of value·2^exponent: 20·log10 of an amplitude (`per_decade` 20) or 10·log10 of a power, and at
 * least −300. */
double decibels(double value, int exponent, double per_decade);

/* The same in place, for many powers. */
void powers_to_decibels(double *powers, size_t count, int exponent);

#endif
