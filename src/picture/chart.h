/* Curves or bars, in panels that share their horizontal axis.
 *
 * A spectrum is one panel with a curve for each signal. For several panels, see bode.c.
 * Bands are one panel whose curves have `left` and `right` in place of `x`. */
#ifndef PICTURE_CHART_H
#define PICTURE_CHART_H

#include "base/resources.h"
#include "picture/request.h"
#include "picture/value_limits.h"

enum { MOST_CHART_PANELS = 8 };

/* However many points share a pixel, the least and the greatest of them show. NaN and infinity
 * leave a gap, x ≤ 0 is left out of a log axis, and what lies beyond an axis is cut off. */
typedef struct {
    const char *name; /* for the legend: any bytes, drawn as they are; may be NULL */
    size_t points;
    const double *x; /* rising; NULL for bars */
    const double *y;
    const double *left, *right; /* of each bar, along the x axis */
    bool is_dotted;             /* its points are not joined */
} curve;

/* The curves of a panel are all lines or all bars. Bars of several curves stand side by side. */
typedef struct {
    axis y_axis; /* linear or log; if `from` equals `to`, it is fitted within `limits` */
    value_limits limits;
    const curve *curves;
    size_t count;
    size_t first_symbol; /* that of its first curve; the others have the next ones */
} chart_panel;

/* The legend names each symbol after the first curve that has it, or else by its number. The
 * request's labels replace the names, and must be as many. There is no legend for more than
 * MOST_SYMBOLS symbols. */
typedef struct {
    axis x_axis; /* if `from` equals `to`, it is fitted to the curves */
    const chart_panel *panels;
    size_t count; /* from 1 to MOST_CHART_PANELS, from the top down */
} chart;

/* Several panels are lower by default than one. */
bool chart_write(const chart *content, const picture_request *request, const resources *limits);

#endif
