/* Each filter is the circuit's answer to the pulse that one sample stands for. */
#include "signal/analog.h"

#include <math.h>
#include <stdint.h>

/* A sample's pulse reaches this far, and so its spectrum falls between 0.4 and 0.6 of the rate. */
enum { REACH = 20 };
static const double TAPER_STEEPNESS = 12;

/* After this many time constants, a lag has settled to a part in 10^7. */
static const double SETTLING = 16;

static size_t taps_within(double reach) {
    return reach < (double)(SIZE_MAX / 4) ? 2 * (size_t)ceil(reach) + 1 : SIZE_MAX;
}

/* Nearly Kaiser's window, from −1 to 1, but cheap at any point. */
static double taper(double place) {
    return fabs(place) < 1 ? exp(TAPER_STEEPNESS * (sqrt(1 - place * place) - 1)) : 0;
}

static double pulse(double edge, double reach, double time) {
    return fabs(time) < reach ? taper(time / reach) * sin(2 * M_PI * edge * time) / (M_PI * time)
                              : 0;
}

/* What a pulse brings in the sample before `time`, of which a share `leak` is lost in each unit of
 * time. The sum is Gauss's, of four points. */
static double inflow(double edge, double reach, double time, double leak) {
    static const double ages[] = {0.0694318442029737, 0.3300094782075719, 0.6699905217924281,
                                  0.9305681557970263};
    static const double weights[] = {0.1739274225687269, 0.3260725774312731, 0.3260725774312731,
                                     0.1739274225687269};
    double sum = 0;
    for (size_t i = 0; i < sizeof ages / sizeof *ages; i++) {
        sum += weights[i] * exp((ages[0] - ages[i]) * leak) * pulse(edge, reach, time - ages[i]);
    }
    return sum;
}

size_t analog_lag_taps(double time) {
    return taps_within(REACH + SETTLING * time);
}

void analog_lag(double time, size_t count, double *taps) {
    const size_t middle = count / 2;
    double level = 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        level = level * exp(-1 / time) + inflow(0.5, REACH, (double)i - (double)middle, 1 / time);
        taps[i] = level;
        sum += level;
    }
    for (size_t i = 0; i < count; i++) {
        taps[i] /= sum;
    }
}
