/* What an axis measures, and where on it a value lies. */
#ifndef PICTURE_AXIS_H
#define PICTURE_AXIS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum { AXIS_LINEAR, AXIS_LOG, AXIS_MEL } axis_scale;

typedef enum {
    UNIT_NONE,    /* or one that the axis's name gives */
    UNIT_INDEX,   /* ticks at whole numbers only */
    UNIT_HERTZ,   /* shown as Hz, kHz, MHz or GHz */
    UNIT_SECONDS, /* shown as ns, µs, ms, s, min:s or h:min */
    UNIT_DEGREES, /* ticks at such angles as 45° and 90° */
    UNIT_DATES,   /* seconds after the epoch, shown as on a calendar and a clock */
} axis_unit;

typedef struct {
    const char *name; /* such as "Frequency" or "Amplitude (dB)" */
    axis_unit unit;
    axis_scale scale;
    double from, to; /* at the left or bottom, and at the right or top; positive on a log axis */
    double epoch;    /* of UNIT_DATES: the seconds from the start of 1970 to the axis's 0 */
    const char *const *names; /* or NULL. Of UNIT_INDEX: what stands in place of each number */
    size_t name_count;
} axis;

static inline bool axis_has_place(const axis *along, double value) {
    return isfinite(value) && (along->scale != AXIS_LOG || value > 0);
}

/* From a value to its place, which is 0 at `from` and 1 at `to`, and back. */
double axis_place(const axis *along, double value);
double axis_value(const axis *along, double place);

/* Whether evenly spaced values look about evenly spaced. */
bool axis_is_nearly_linear(const axis *along);

/* Makes `from` and `to` differ by enough to be told apart. */
void axis_ensure_span(axis *along);

#endif
