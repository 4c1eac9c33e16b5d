/* Changing the sample rate of signals, and tuning them. */
#ifndef JOBS_SIGNAL_RESAMPLE_H
#define JOBS_SIGNAL_RESAMPLE_H

#include "io/source.h"

/* For --resample. It leaves an input that has that rate already as it is. */
bool resample_stage(source **input, double rate, fftk_precision precision);

/* For --out-rate. The result always has a working type. */
bool out_rate_stage(source **input, double rate, fftk_precision precision);

typedef struct {
    double frequency; /* that moves to 0 Hz */
    double center;    /* the frequency that the input's 0 Hz stands for */
    double rate;      /* of the result */
    fftk_precision precision;
} tuning;

bool tune_stage(source **input, const tuning *options);

#endif
