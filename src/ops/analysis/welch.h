/* Welch's average of the power of overlapping frames, which spectrum and peaks start from. */
#ifndef OPS_ANALYSIS_WELCH_H
#define OPS_ANALYSIS_WELCH_H

#include "data/run/frames.h"
#include "ops/analysis/band.h"
#include "ops/analysis/frame_options.h"
#include "signal/outline.h"

typedef struct {
    frame_options frames; /* a size of SIZE_MAX is the whole signal; the pad is not used */
    size_t default_size;
    size_t padded_size; /* if not 0: zeros bring a signal that is one frame up to this size */
    average_mode average;
    detrend_mode detrend;
    bool has_center; /* overrides the input's own */
    double center;
    double fmin, fmax;   /* infinite where there is no limit */
    bool keeps_outlines; /* of real signals, for frames that overlap */
    bool warns_of_impulses;
} welch_options;

typedef struct {
    size_t signal;
    double *power;  /* (bins) of |X|² in FFT order, which the visitor may change */
    int exponent;   /* they are those of the samples divided by 2^exponent: see signal/scaling.h */
    outline *shape; /* of the samples in its frames, or NULL. The visitor may use it up */
} welch_result;

/* Signals come one at a time, in C order. */
typedef bool welch_visitor(void *context, const welch_result *result);

/* What is known of a signal while its frames come. */
typedef struct {
    scaled_sums sums;
    outline shape;
    double first_energy; /* of its first frame, with no window */
} welch_signal;

/* Starts zeroed, and is released whatever became of it. */
typedef struct {
    size_t size, bins, signals;
    band range;
    window taper;
    analyser *engine;

    /* The rest is private. */
    frame_job frames;
    size_t padding; /* the zeros in a frame */
    average_mode mode;
    welch_signal *held; /* for the signals of the block in hand */
    double *totals;     /* their arrays */
    outline empty_shape;
    bool warns_of_impulses, hides_impulse;
    size_t first_signal, held_signals, frame_count;
    welch_visitor *visit;
    void *context;
} welch;

bool welch_plan(welch *average, stream *input, const welch_options *options);

/* Warns if much of the signals is in no frame. */
bool welch_run(welch *average, welch_visitor *visit, void *context);
void welch_release(welch *average);

/* The mean of |x|² that a result's bins stand for, from bin `first` up. */
double welch_mean_square(const welch *average, const double *power, size_t first);

/* A complex signal also has negative bins. */
double welch_frequency(const welch *average, double bin);

/* Whether a frequency is within --fmin and --fmax, give or take its rounding. */
bool welch_keeps(const welch *average, const welch_options *options, double frequency);

/* Of value·2^exponent: 20·log10 of an amplitude (`per_decade` 20) or 10·log10 of a power, and at
 * least −300. */
double decibels(double value, int exponent, double per_decade);

#endif
