#include "signal/weighting.h"

/* The poles, in Hz. C has the first and the last, twice each, and A adds the other two. */
static const double POLES[] = {20.598997, 107.65265, 737.86223, 12194.217};
static const double REFERENCE_HZ = 1000;

static double high_pass(double frequency, double pole) {
    return frequency * frequency / (frequency * frequency + pole * pole);
}

static double unscaled(weighting curve, double frequency) {
    const double ends = high_pass(frequency, POLES[0]) * high_pass(POLES[3], frequency);
    const double middle = high_pass(frequency, POLES[1]) * high_pass(frequency, POLES[2]);
    return ends * ends * (curve == WEIGHTING_A ? middle : 1);
}

double weighting_power(weighting curve, double frequency) {
    return curve == WEIGHTING_NONE ? 1 : unscaled(curve, frequency) / unscaled(curve, REFERENCE_HZ);
}
