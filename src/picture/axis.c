#include "picture/axis.h"

#include <float.h>
#include <math.h>

#include "signal/mel_scale.h"

/* A linear value is halved so that the difference of any two is finite. */
static double straighten(axis_scale scale, double value) {
    return scale == AXIS_LOG   ? log(value)
           : scale == AXIS_MEL ? mel_from_hertz(MEL_SLANEY, value)
                               : value / 2;
}

static double bend(axis_scale scale, double straight) {
    return scale == AXIS_LOG   ? exp(straight)
           : scale == AXIS_MEL ? mel_to_hertz(MEL_SLANEY, straight)
                               : straight * 2;
}

double axis_place(const axis *along, double value) {
    const double from = straighten(along->scale, along->from);
    return (straighten(along->scale, value) - from) / (straighten(along->scale, along->to) - from);
}

double axis_value(const axis *along, double place) {
    const double from = straighten(along->scale, along->from);
    return bend(along->scale, from + place * (straighten(along->scale, along->to) - from));
}

bool axis_is_nearly_linear(const axis *along) {
    return along->scale == AXIS_LINEAR ||
           fabs(axis_place(along, along->from / 2 + along->to / 2) - 0.5) < 0.15;
}

void axis_ensure_span(axis *along) {
    const double most = fmax(fabs(along->from), fabs(along->to));
    if (along->scale == AXIS_LOG && fabs(along->to - along->from) <= most * 1e-12) {
        along->from = fmax(along->from * 0.9, DBL_TRUE_MIN);
        along->to = fmin(along->to * 1.1 + DBL_TRUE_MIN, DBL_MAX);
    } else if (along->scale != AXIS_LOG &&
               fabs(along->to - along->from) <= fmax(most * 1e-12, 1e-300)) {
        const double margin = most > 1e-290 ? most / 10 : 1;
        along->from = fmax(along->from - margin, -DBL_MAX);
        along->to = fmin(along->to + margin, DBL_MAX);
    }
}
