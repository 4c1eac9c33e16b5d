#include "signal/waveform_kernels.h"

#include "tensor/lanes.h"

/* The phase is folded into a quarter of a cycle either way, where 11 terms of Taylor's series reach
 * a double's precision. */
KERNEL vec sine_of_cycles(vec cycles) {
    enum { TERMS = 11 };
    const real quarter = (real)0.25;
    const vec near = cycles - ((cycles + WHOLE_FROM * (real)1.5) - WHOLE_FROM * (real)1.5);
    const vec folded = (quarter - vec_abs(quarter - vec_abs(near))) * (real)(2 * M_PI);
    const vec angle = vec_choose(near < 0, -folded, folded);
    double terms[TERMS] = {1};
    UNROLLED
    for (int k = 1; k < TERMS; k++) {
        terms[k] = -terms[k - 1] / (2 * k * (2 * k + 1));
    }
    vec sum = vec_splat((real)terms[TERMS - 1]);
    UNROLLED
    for (int k = TERMS - 1; k > 0; k--) {
        sum = sum * (angle * angle) + (real)terms[k - 1];
    }
    return angle * sum;
}

static void sines(void *to, const void *rises, size_t count, double amplitude, double phase,
                  double pace) {
    for (size_t i = 0; i < count; i += LANES) {
        const vec cycles = vec_load((const real *)rises + i) * (real)pace + (real)phase;
        vec_store((real *)to + i, sine_of_cycles(cycles) * (real)amplitude);
    }
}

const waveform_kernels VECTOR_NAME(waveform_table) = {.sines = sines};
