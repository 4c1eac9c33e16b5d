/* How far an axis of values reaches: what the user asked for, and otherwise what the data needs. */
#ifndef PICTURE_VALUE_LIMITS_H
#define PICTURE_VALUE_LIMITS_H

#include "base/report.h"
#include "picture/axis.h"

/* All zero means from the least value to the greatest. On a log axis, `range` and `depth` are in
 * dB: a decade is 20 dB, or 10 dB if the values are powers. */
typedef struct {
    bool has_top;
    double top;   /* --max */
    double range; /* --range: from the top to the bottom, or 0 */
    double depth; /* if not 0: the most that an axis without a range reaches below the top */
    bool is_power;
} value_limits;

/* The extremes of the values that have a place on an axis. */
typedef struct {
    double least, greatest;
} value_span;

value_span value_span_empty(void);

static inline void value_span_add(value_span *span, const axis *along, double value) {
    if (axis_has_place(along, value)) {
        span->least = value < span->least ? value : span->least;
        span->greatest = value > span->greatest ? value : span->greatest;
    }
}

/* Refuses a top that has no place on the axis. */
bool value_limits_check(const value_limits *limits, const axis *along, report *problems);

/* Sets the two ends. An end that the data decides lies `margin` of the axis beyond it. */
void value_limits_fit(const value_limits *limits, value_span span, double margin, axis *along);

#endif
