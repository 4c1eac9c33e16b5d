#include "picture/value_limits.h"

#include <float.h>

value_span value_span_empty(void) {
    return (value_span){INFINITY, -INFINITY};
}

bool value_limits_check(const value_limits *limits, const axis *along, report *problems) {
    return !limits->has_top || axis_has_place(along, limits->top) ||
           report_fail(problems, "--max %g is not above 0, as --level-scale log needs",
                       limits->top);
}

static double below(const value_limits *limits, const axis *along, double top, double distance) {
    return along->scale == AXIS_LOG
               ? fmax(top * pow(10, -distance / (limits->is_power ? 10 : 20)), DBL_MIN)
               : fmax(top - distance, -DBL_MAX);
}

void value_limits_fit(const value_limits *limits, value_span span, double margin, axis *along) {
    const bool on_log = along->scale == AXIS_LOG;
    const bool has_values = span.least <= span.greatest;
    const bool has_top = limits->has_top;
    const double top = has_top ? limits->top : has_values ? span.greatest : on_log;
    const double distance = limits->range != 0 ? limits->range : limits->depth;
    const double deepest = distance != 0 ? below(limits, along, top, distance) : -INFINITY;
    const bool has_bottom = limits->range != 0 || span.least < deepest;
    axis tight = *along;
    tight.from = has_bottom ? deepest : fmin(span.least, top);
    tight.to = top;
    if (margin == 0 || tight.from == tight.to) {
        *along = tight;
    } else {
        const double lowest = on_log ? DBL_TRUE_MIN : -DBL_MAX;
        along->from = has_bottom ? tight.from : fmax(axis_value(&tight, -margin), lowest);
        along->to = has_top ? top : fmin(axis_value(&tight, 1 + margin), DBL_MAX);
    }
    axis_ensure_span(along);
    along->to = has_top && along->from < top ? top : along->to;
}
