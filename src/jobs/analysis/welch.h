/* Welch's average of the power of overlapping frames, which spectrum and peaks start from. */
#ifndef JOBS_WELCH_H
#define JOBS_WELCH_H

#include "jobs/analysis/band.h"
#include "jobs/analysis/frame_job.h"
#include "jobs/analysis/frame_options.h"

typedef struct {
    frame_options frames; /* a size of SIZE_MAX is the whole signal; the pad is not used */
    size_t default_size;
    average_mode average;
    detrend_mode detrend;
    bool has_center; /* overrides the input's own */
    double center;
    double fmin, fmax; /* infinite where there is no limit */
} welch_options;

/* Starts zeroed, and is released whatever became of it. */
typedef struct {
    frame_job frames;
    size_t size, bins, signals;
    band range;
    double *power; /* (signals, bins) of |X|², in FFT order */
} welch;

bool welch_run(welch *average, source *input, const welch_options *options,
               const resources *limits);
void welch_release(welch *average);

/* A complex signal also has negative bins. */
double welch_frequency(const welch *average, double bin);

/* Whether a frequency is within --fmin and --fmax, give or take its rounding. */
bool welch_keeps(const welch *average, const welch_options *options, double frequency);

/* 20·log10 of an amplitude (`per_decade` 20) or 10·log10 of a power, and at least −300. */
double decibels(double value, double per_decade);

#endif
