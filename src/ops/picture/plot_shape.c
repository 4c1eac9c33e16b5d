#include "ops/picture/plot_shape.h"

#include <math.h>

#include "base/checked.h"
#include "picture/heat_map.h"

/* A tensor with a shorter side than this is taken for a stack of narrow matrices. */
enum { LEAST_IMAGE_SIDE = 8 };

/* As most programs hold an image: grey, colour, or colour and alpha. */
static bool has_channels_last(const layout *tensor) {
    if (tensor->rank < 3) {
        return false;
    }
    const size_t *sides = tensor->shape + tensor->rank - 3;
    return size_min(sides[0], sides[1]) >= LEAST_IMAGE_SIDE &&
           (sides[2] == 1 || sides[2] == COLOR_PLANES || sides[2] == COLOR_PLANES + 1);
}

/* Whoever asks for a colour map, or for another scale, gets the three colours apart. */
static bool keeps_colors(const plot_request *request) {
    return !request->has_colors && request->level_scale == AXIS_LINEAR &&
           request->part != PART_DB && request->part != PART_PHASE;
}

plot_shape plot_shape_of(const stream *info, const plot_request *request) {
    const layout *tensor = &info->layout;
    const bool from_image_file = format_is_picture(info->origin.format);
    const bool channels_last = !from_image_file && has_channels_last(tensor);
    const size_t *sides = tensor->shape + tensor->rank - 2 - channels_last;
    const size_t channels = channels_last                         ? sides[2]
                            : from_image_file && tensor->rank > 2 ? sides[-1]
                                                                  : 1;
    const bool in_color = channels == COLOR_PLANES || (channels_last && channels > COLOR_PLANES);
    plot_shape shape = {.matrices = layout_elements(tensor) / sides[0] / sides[1],
                        .rows = sides[0],
                        .columns = sides[1],
                        .last_channels = channels_last ? channels : 0,
                        .planes = in_color && keeps_colors(request) ? COLOR_PLANES : 1,
                        .is_image = from_image_file || channels_last};
    if (shape.last_channels > COLOR_PLANES) {
        shape.matrices = shape.matrices / channels * COLOR_PLANES;
    }
    return shape;
}

/* The largest panel of square pixels within the lengths that were given, or else within the
 * default ones. There, every element gets the same whole number of pixels if it has several. */
static panel_size square_extent(const plot_shape *shape, const picture_request *picture) {
    const panel_size room = picture_panel_extent(picture, plot_shape_panels(shape));
    const double across = (double)room.width / (double)shape->columns;
    const double down = (double)room.height / (double)shape->rows;
    const bool has_width = picture->width != 0;
    const bool has_height = picture->height != 0;
    double scale = has_width == has_height ? fmin(across, down) : has_width ? across : down;
    if (picture_is_on_terminal(picture)) {
        scale = fmin(scale, across);
    } else if (!has_width && !has_height && scale >= 2) {
        scale = floor(scale);
    }
    return (panel_size){size_max(1, (size_t)round(scale * (double)shape->columns)),
                        size_max(1, (size_t)round(scale * (double)shape->rows))};
}

picture_request plot_shape_picture(const plot_shape *shape, const stream *info,
                                   const plot_request *request) {
    picture_request picture = request->picture;
    const bool one_to_one = picture.bare && !picture_is_on_terminal(&picture);
    const bool sized = picture.width != 0 || picture.height != 0;
    const bool looks_square = shape->is_image || (shape->rows == shape->columns && !one_to_one);
    const bool square =
        request->square || (looks_square && (picture.width == 0 || picture.height == 0));
    if (square && (sized || !one_to_one)) {
        const panel_size extent = square_extent(shape, &picture);
        picture.width = extent.width;
        picture.height = extent.height;
    } else if (one_to_one) {
        picture.width = picture.width != 0 ? picture.width : shape->columns;
        picture.height = picture.height != 0 ? picture.height : shape->rows;
    }
    if (!request->has_colors && format_is_picture(info->origin.format) &&
        request->part == PART_WHOLE) {
        picture.colors = COLORMAP_GRAY;
    }
    return picture;
}
