#include "signal/rate/slope.h"

#include <float.h>
#include <math.h>

/* The window is Σ (β²/4)^k·(1 − x²)^k / k!², and each power's integral from 0 follows from that of
 * the one before. */
double slope_gain(const slope *filter, double frequency) {
    const double x = (filter->start + filter->end - 2 * frequency) / (filter->end - filter->start);
    if (fabs(x) >= 1) {
        return x > 0 ? 1 : 0;
    }
    double term = 1;
    double power = x; /* x·(1 − x²)^k */
    double to_x = x;
    double to_1 = 1;
    double area = x;
    double half_area = 1;
    for (unsigned k = 1; term > half_area * DBL_EPSILON; k++) {
        const double shrink = 1.0 / (2 * k + 1);
        term *= filter->beta * filter->beta / (4.0 * k * k);
        power *= 1 - x * x;
        to_x = (power + 2 * k * to_x) * shrink;
        to_1 *= 2 * k * shrink;
        area += term * to_x;
        half_area += term * to_1;
    }
    return (1 + area / half_area) / 2;
}

double slope_reach(const slope *filter) {
    return filter->beta / (M_PI * (filter->end - filter->start));
}
