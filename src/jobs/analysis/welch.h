/* Welch's average of the power of overlapping frames, which spectrum and peaks start from. */
#ifndef JOBS_ANALYSIS_WELCH_H
#define JOBS_ANALYSIS_WELCH_H

#include "jobs/analysis/band.h"
#include "jobs/analysis/frame_options.h"
#include "jobs/run/frames.h"

typedef struct {
    frame_options frames; /* a size of SIZE_MAX is the whole signal; the pad is not used */
    size_t default_size;
    average_mode average;
    detrend_mode detrend;
    bool has_center; /* overrides the input's own */
    double center;
    double fmin, fmax; /* infinite where there is no limit */
} welch_options;

/* Takes the (bins) of |X|² of one signal, in FFT order. Signals come one at a time, in C order. */
typedef bool welch_visitor(void *context, size_t signal, const double *power);

/* Starts zeroed, and is released whatever became of it. */
typedef struct {
    size_t size, bins, signals;
    band range;
    window taper;
    analyser *engine;

    /* The rest is private. */
    frame_job frames;
    average_mode mode;
    double *sums, *excess; /* (signals, bins), for the signals of the block in hand */
    size_t first_signal, held_signals, frame_count;
    welch_visitor *visit;
    void *context;
} welch;

bool welch_plan(welch *average, source *input, const welch_options *options);
bool welch_run(welch *average, welch_visitor *visit, void *context);
void welch_release(welch *average);

/* A complex signal also has negative bins. */
double welch_frequency(const welch *average, double bin);

/* Whether a frequency is within --fmin and --fmax, give or take its rounding. */
bool welch_keeps(const welch *average, const welch_options *options, double frequency);

/* 20·log10 of an amplitude (`per_decade` 20) or 10·log10 of a power, and at least −300. */
double decibels(double value, double per_decade);

#endif
