/* Transforms in long double that share nothing with the engine. */
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include <stdint.h>

#include "fft/fftk.h"

typedef struct {
    long double re, im;
} precise;

/* Zeroed; ends the program if there is no memory. */
void *must_allocate(size_t count, size_t bytes_each);

/* In (−1, 1). */
double random_value(uint64_t *state);

/* The definition, in O(N²). */
void direct_dft(const precise *in, precise *out, size_t length, int sign);

/* In place, in O(N log N). */
void reference_dft(precise *data, size_t length, int sign);

/* How many reals the input and the output of a transform hold. */
size_t input_reals(const fftk_spec *spec);
size_t output_reals(const fftk_spec *spec);

/* What torch.fft or scipy.fft gives for a dense tensor, as output_reals(spec) values that the
 * caller frees. */
long double *reference_transform(const fftk_spec *spec, const double *in);

/* The relative L2 error of floats or doubles, in units of their epsilon. */
double error_in_epsilons(const void *got, fftk_precision precision, const long double *expected,
                         size_t count);

#endif
