#include "signal/mel_scale.h"

#include <math.h>

static const double HTK_CORNER_HERTZ = 700;
static const double HTK_MELS_PER_DECADE = 2595;
static const double KNEE_HERTZ = 1000;
static const double KNEE_MEL = 15;

/* Above the knee, Slaney's scale takes 27 mels to reach 6.4 kHz. */
static double slaney_log_step(void) {
    return log(6.4) / 27;
}

double mel_from_hertz(mel_scale scale, double hertz) {
    if (scale == MEL_HTK) {
        return HTK_MELS_PER_DECADE * log10(1 + hertz / HTK_CORNER_HERTZ);
    }
    return hertz < KNEE_HERTZ ? hertz * KNEE_MEL / KNEE_HERTZ
                              : KNEE_MEL + log(hertz / KNEE_HERTZ) / slaney_log_step();
}

double mel_to_hertz(mel_scale scale, double mel) {
    if (scale == MEL_HTK) {
        return HTK_CORNER_HERTZ * (pow(10, mel / HTK_MELS_PER_DECADE) - 1);
    }
    return mel < KNEE_MEL ? mel * KNEE_HERTZ / KNEE_MEL
                          : KNEE_HERTZ * exp((mel - KNEE_MEL) * slaney_log_step());
}
