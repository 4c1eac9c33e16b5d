/* Each filter is the circuit's answer to the pulse that one sample stands for. */
#include "signal/analog.h"

#include <math.h>
#include <stdint.h>

/* A sample's pulse reaches this far, and so its spectrum falls between 0.4 and 0.6 of the rate. */
enum { REACH = 20 };
static const double TAPER_STEEPNESS = 12;

/* The taps of a slope are mostly zeros, since a signal's ends are predicted from as many samples.
 */
enum { SLOPE_REACH = 128, VERY_WIDE = 1 << 12 };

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

size_t analog_slope_taps(void) {
    return taps_within(SLOPE_REACH);
}

/* The answer of odd taps to a ramp that rises by 1 in each sample. */
static double answer_to_ramp(const double *taps, size_t count) {
    const size_t middle = count / 2;
    double sum = 0;
    for (size_t i = 1; i <= middle; i++) {
        sum -= 2 * (double)i * taps[middle + i];
    }
    return sum;
}

void analog_slope(size_t count, double gain, double *taps) {
    const size_t middle = count / 2;
    taps[middle] = 0;
    for (size_t i = 1; i <= middle; i++) {
        taps[middle + i] = taper((double)i / REACH) * (i % 2 == 0 ? 1 : -1) / (double)i;
    }
    const double scale = gain / answer_to_ramp(taps, count);
    for (size_t i = 1; i <= middle; i++) {
        taps[middle + i] *= scale;
        taps[middle - i] = -taps[middle + i];
    }
}

size_t analog_integral_taps(double lowest) {
    return taps_within(fmax(REACH, TAPER_STEEPNESS / (2 * M_PI * lowest / 4)));
}

/* A step that rises as fast as a sample's pulse, less one that rises slowly. Each is summed inward
 * from where it has settled. A pulse that is very wide is as good as straight within a sample. */
void analog_integral(double lowest, size_t count, double gain, double *taps) {
    const size_t middle = count / 2;
    const double reach = (double)middle;
    const double edge = 0.75 * lowest;
    double *late = taps + middle;
    double slow = 0;
    for (size_t i = middle + 1; i-- > 0;) {
        const double time = (double)i;
        slow +=
            middle > VERY_WIDE ? pulse(edge, reach, time + 0.5) : inflow(edge, reach, time + 1, 0);
        late[i] = slow;
    }
    double fast[REACH + 1] = {0};
    for (size_t i = REACH; i-- > 0;) {
        fast[i] = fast[i + 1] + inflow(0.5, REACH, (double)i + 1, 0);
    }
    for (size_t i = 0; i <= middle; i++) {
        late[i] = gain / 2 * (late[i] / slow - (i < REACH ? fast[i] / fast[0] : 0));
    }
    /* What a drift would leave is taken out with a shape that is slow too. */
    for (size_t i = 0; i < middle; i++) {
        taps[i] = taper((double)(middle - i) / reach) * (double)(middle - i);
    }
    double shape = 0;
    for (size_t i = 1; i <= middle; i++) {
        shape -= 2 * (double)i * taps[middle - i];
    }
    const double share = answer_to_ramp(taps, count) / shape;
    for (size_t i = 1; i <= middle; i++) {
        late[i] -= share * taps[middle - i];
        taps[middle - i] = -late[i];
    }
}
