#include "signal/smoothing.h"

#include <math.h>

/* A running sum that subtracted what leaves it would bury a faint bin in the rounding of a strong
 * one. So the range is split at `middle`: below it are sums up to there, made again whenever the
 * range has passed it, and above it is one growing sum. */
void smooth_by_octaves(double *to, const double *power, size_t bins, size_t fraction,
                       double *scratch) {
    const double ratio = exp2(0.5 / (double)fraction);
    size_t middle = 0;
    size_t end = 0;
    double upper = 0;
    for (size_t bin = 0; bin < bins; bin++) {
        const size_t first = (size_t)ceil((double)bin / ratio);
        for (; end < bins && (double)end <= (double)bin * ratio; end++) {
            upper += power[end];
        }
        if (first >= middle) {
            double lower = 0;
            for (size_t i = end; i-- > first;) {
                lower += power[i];
                scratch[i] = lower;
            }
            middle = end;
            upper = 0;
        }
        to[bin] = (scratch[first] + upper) / (double)(end - first);
    }
}
