/* Panels of levels in colour, with one colour bar. */
#ifndef PICTURE_HEAT_MAP_H
#define PICTURE_HEAT_MAP_H

#include "picture/axis.h"
#include "picture/request.h"

typedef struct {
    axis x_axis, y_axis, level_axis;
    size_t panels;
    const char *const *names; /* of the panels, or NULL */
    const double *levels;     /* (panels, height, width), as picture_panel_size gives them */
    bool bottom_row_first;
} heat_map;

/* Zeroed room for the levels, which the caller frees. Refuses a picture that is too large, so
 * call it before the work. */
bool heat_map_allocate(const picture_request *request, size_t panels, const resources *limits,
                       double **levels);

bool heat_map_write(const heat_map *map, const picture_request *request, const resources *limits);

#endif
