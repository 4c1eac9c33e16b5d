/* Measures the steady part of the strongest tone in each signal of a stream. */
#ifndef OPS_MEASURE_DISTORTION_TONE_H
#define OPS_MEASURE_DISTORTION_TONE_H

#include "data/stream.h"
#include "signal/measure/plateau.h"
#include "signal/measure/purity.h"

enum { TONE_LEAST_SIZE = 8 * PURITY_LOBE };

typedef struct {
    size_t size; /* of the frames: 0 for what suits the rate, or SIZE_MAX for the whole signal */
    fftk_precision precision;
    size_t harmonics;
    double low, high; /* in cycles a sample: harmonics and noise count between these */
} tone_request;

typedef struct {
    purity found;     /* mean squares… */
    int exponent;     /* …of the samples divided by 2^exponent */
    size_t size;      /* of the frames, whose bins it counts */
    sample_span part; /* of the signal */
    size_t breaks;    /* within that part, which were left out */
    bool wanders;     /* the tone has no steady part, and the rest is of little worth */
} tone_reading;

/* One call at a time, in C order. The input knows its length by then. */
typedef bool (*tone_visitor)(void *context, size_t signal, const tone_reading *reading);

/* Reads a fresh stream once, and finishes it. */
bool tone_measure(stream *input, const tone_request *request, tone_visitor visit, void *context);

#endif
