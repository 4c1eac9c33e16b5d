/* Panels of levels in colour, with one colour bar. */
#ifndef PICTURE_HEAT_MAP_H
#define PICTURE_HEAT_MAP_H

#include "picture/axis.h"
#include "picture/request.h"

enum { COLOR_PLANES = 3 };

/* The request's labels replace the names. The axis of the levels is linear or log. */
typedef struct {
    axis x_axis, y_axis, level_axis;
    size_t panels;
    const char *const *names; /* of the panels, or NULL */
    const double *levels;     /* (panels, height, width), as picture_panel_size gives them */
    bool bottom_row_first;
    bool in_color; /* (panels, 3, height, width) of red, green and blue, with no colour bar */
} heat_map;

/* Zeroed room for the levels, which the caller frees. Refuses a picture that is too large, so
 * call it before the work. */
bool heat_map_allocate_planes(const picture_request *request, size_t panels, size_t planes,
                              const resources *limits, double **levels);

static inline bool heat_map_allocate(const picture_request *request, size_t panels,
                                     const resources *limits, double **levels) {
    return heat_map_allocate_planes(request, panels, 1, limits, levels);
}

bool heat_map_write(const heat_map *map, const picture_request *request, const resources *limits);

#endif
