/* A picture of any real tensor. */
#ifndef OPS_PICTURE_PLOT_H
#define OPS_PICTURE_PLOT_H

#include "data/stream.h"
#include "picture/request.h"
#include "picture/value_limits.h"
#include "tensor/part.h"

typedef struct {
    complex_part part;
    const char *unit; /* of the elements; NULL for the input's own */
    axis_scale level_scale;
    value_limits limits;

    bool lines; /* even for a rank above 1 */
    bool has_frequency_scale;
    axis_scale frequency_scale; /* of a table that has frequencies */

    bool square, has_origin, has_colors;
    picture_origin origin;
    picture_request picture;
} plot_request;

bool plot_run(stream *input, const plot_request *request, const resources *limits);

#endif
