#include "signal/rate/oscillator.h"

#include <math.h>

/* A double holds too few bits of the quotient, so its remainder is divided too. */
oscillator oscillator_at(double frequency, double rate) {
    const double cycles = fabs(frequency) / rate;
    const double rest = fma(-cycles, rate, fabs(frequency)) / rate;
    const double whole = floor(ldexp(cycles, 64));
    const uint64_t turn =
        (uint64_t)whole + (uint64_t)llround(ldexp(cycles, 64) - whole + ldexp(rest, 64));
    return (oscillator){frequency < 0 ? -turn : turn};
}

root oscillator_value(oscillator tone, int64_t sample) {
    const double angle = 2 * M_PI * 0x1p-64 * (double)(int64_t)(tone.turn * (uint64_t)sample);
    return (root){cos(angle), sin(angle)};
}
