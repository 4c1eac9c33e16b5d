/* The inverse transform of Y·conj(X) / (|X|² + ε). */
#ifndef OPS_MEASURE_DECONVOLVE_QUOTIENT_H
#define OPS_MEASURE_DECONVOLVE_QUOTIENT_H

#include "ops/measure/pair.h"

enum { RESPONSE, STIMULUS };

typedef struct {
    size_t axes;         /* the last so many are transformed */
    double floor_db;     /* of ε under the greatest |X|² */
    bool ignores_offset; /* which is then that of a long stimulus about its mean */

    size_t early; /* the samples before 0 that a result of one axis starts with */
} quotient_request;

/* The signals or images that a tensor holds along its other axes. */
size_t quotient_count(const layout *tensor, size_t axes);

/* Makes the response the result, which is ordinary numbers times 2^*exponent. The stimulus has the
 * same rank, and one signal or one for each. */
bool quotient_take(const pair *both, const quotient_request *request, int *exponent);

#endif
