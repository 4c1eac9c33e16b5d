/* How a tensor is laid out as heat maps or as images. */
#ifndef OPS_PICTURE_PLOT_SHAPE_H
#define OPS_PICTURE_PLOT_SHAPE_H

#include "ops/picture/plot.h"

typedef struct {
    size_t matrices, rows, columns;
    size_t last_channels; /* of (…, rows, columns, channels); 0 where the columns come last */
    size_t planes;        /* the matrices in a panel: 3 for red, green and blue, or else 1 */
    bool is_image;
} plot_shape;

/* For a rank of 2 or more, with no length of 0. */
plot_shape plot_shape_of(const stream *info, const plot_request *request);

static inline size_t plot_shape_panels(const plot_shape *shape) {
    return shape->matrices / shape->planes;
}

/* The request's picture, with the size and the colours that suit the shape. */
picture_request plot_shape_picture(const plot_shape *shape, const stream *info,
                                   const plot_request *request);

#endif
