/* A chart of one panel, whose lines have the same x values. */
#ifndef PICTURE_LINE_CHART_H
#define PICTURE_LINE_CHART_H

#include "base/resources.h"
#include "picture/axis.h"
#include "picture/request.h"

/* An axis whose `from` equals its `to` is fitted to the data. However many points share a pixel,
 * the least and the greatest of them show. NaN and infinity leave a gap, and so does x ≤ 0 on a
 * log axis. */
typedef struct {
    axis x_axis, y_axis;
    double y_depth; /* if not 0, a fitted y axis ends about this far below the peak at most */
    size_t points, lines;
    const double *x;          /* (points), rising */
    const double *y;          /* (lines, points) */
    const char *const *names; /* for the legend; NULL numbers the lines, if there are several */
} line_chart;

bool line_chart_write(const line_chart *lines, const picture_request *request,
                      const resources *limits);

#endif
