/* The spectrum of a long signal at any evenly spaced frequencies, to the precision of its type.
 *
 * The signal is divided by the transform of a Kaiser-Bessel window, padded to a convenient size of
 * twice its length or more, and transformed. That window then interpolates between the bins. This
 * is one transform where Bluestein's method takes three, it stays real for a real signal, and it
 * needs no long tables. */
#ifndef SIGNAL_OVERSAMPLED_FFT_H
#define SIGNAL_OVERSAMPLED_FFT_H

#include "signal/curve.h"
#include "signal/matrix_fft.h"

/* So that products of two places fit 64 bits. */
enum { OVERSAMPLED_LONGEST = 1 << 30, OVERSAMPLED_RUN = 1 << 14 };

/* y[k] = Σ x[n]·exp(−2πi·(n + a)(k + b) / period), for k below the period. */
typedef struct {
    dtype type; /* of the samples: a working type */
    size_t length, period;
    unsigned twice_a, twice_b; /* up to 2 */
    bool turns;                /* y is multiplied by i */
} oversampled_spec;

typedef struct {
    oversampled_spec spec;
    matrix_fft fft;
    size_t matrix_bytes; /* for each signal */
    size_t room_bytes;   /* for each thread that calls oversampled_get */

    /* The rest is private. */
    const whole_kernels *kernels;
    size_t taps, origin;
    void *window, *fine;
    long_curve *taper;
    long double least_response;
    root_table roots;
} oversampled_fft;

/* For 2^17 samples or more. It allocates nothing. */
oversampled_fft oversampled_plan(const oversampled_spec *spec);

/* Release it after a failure too. */
bool oversampled_create(oversampled_fft *self, const resources *limits);
void oversampled_release(oversampled_fft *self);

/* Takes samples, from many threads and in any order. None becomes larger. */
void oversampled_put(const oversampled_fft *self, char *matrix, const void *samples, size_t first,
                     size_t count);

/* Once all are there. It first divides them by 2^exponent. */
bool oversampled_transform(const oversampled_fft *self, char *matrix, int exponent,
                           const resources *limits);

/* Gives up to OVERSAMPLED_RUN of y times `gain`, which lie in the room. Their bits depend on
 * `first`. */
void *oversampled_get(const oversampled_fft *self, const char *matrix, size_t first, size_t count,
                      double gain, char *room);

#endif
