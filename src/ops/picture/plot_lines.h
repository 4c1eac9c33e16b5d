/* The lines of a plot, once they have been read. */
#ifndef OPS_PICTURE_PLOT_LINES_H
#define OPS_PICTURE_PLOT_LINES_H

#include "ops/picture/plot_plan.h"
#include "picture/chart.h"

typedef struct {
    const plot_plan *plan;
    axis x_axis;
    size_t first_item,
        count; /* the items before the first are not values, but tell where they lie */
    size_t points;
    double *y;     /* (count, points) */
    curve *curves; /* with no names yet */
} line_set;

/* In one panel, in a panel for each unit, or in a lane each: whichever keeps them legible. */
bool lines_write(const line_set *lines);

#endif
