/* The path of a curve through a panel, with no more points than the pixels can show. */
#ifndef PICTURE_TRACE_H
#define PICTURE_TRACE_H

#include "picture/canvas.h"
#include "picture/chart.h"

typedef struct {
    const axis *x_axis, *y_axis;
    box area;
    size_t strips;       /* across the area; each keeps its highest and its lowest point */
    point *path, *piece; /* a y of NaN is a gap in the path */
    size_t count;
} trace;

/* Set the first three members first. False for no memory; trace_close follows either way. */
bool trace_open(trace *line, const picture_request *request);
void trace_close(trace *line);

/* Replaces the path. */
void trace_follow(trace *line, const curve *data);

/* Draws the parts of the path that lie in the area. A point that stands alone is a dot. */
void trace_draw(const trace *line, canvas *on, stroke style);

/* Finds the point at `share` of the way along the path's width, or else the next one that shows. */
bool trace_find(const trace *line, double share, point *found);

#endif
