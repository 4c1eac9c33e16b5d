/* A panel for each matrix. A pixel shows the greatest of its elements, so that no peak is lost. In
 * a photograph, where that would wipe out thin dark lines, it shows their mean. */
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/signals.h"
#include "ops/picture/plot_scan.h"
#include "ops/picture/plot_shape.h"
#include "picture/heat_map.h"

typedef struct {
    plot_shape shape;
    panel_size size;
    bool takes_mean;
    double *levels;
    axis values;
    value_span span;
} pixel_grid;

static size_t first_pixel(size_t element, size_t elements, size_t pixels) {
    return size_mul(element, pixels) / elements;
}

/* How many elements have this as their first pixel. */
static size_t elements_at(size_t pixel, size_t elements, size_t pixels) {
    return size_ceil_div(size_mul(pixel + 1, elements), pixels) -
           size_ceil_div(size_mul(pixel, elements), pixels);
}

/* Rows are counted through all the matrices. */
static void note_value(void *context, size_t row, size_t column, double value) {
    pixel_grid *grid = context;
    const size_t y = first_pixel(row, grid->shape.rows, grid->size.height);
    const size_t x = first_pixel(column, grid->shape.columns, grid->size.width);
    double *pixel = grid->levels + y * grid->size.width + x;
    if (grid->takes_mean) {
        *pixel += value;
    } else if (value > *pixel || isnan(*pixel)) {
        *pixel = value;
    }
    value_span_add(&grid->span, &grid->values, value);
}

/* Each channel of an image is a matrix, but for alpha, which is left out. */
static void note_channel(void *context, size_t place, size_t channel, double value) {
    const plot_shape *shape = &((const pixel_grid *)context)->shape;
    const size_t row = place / shape->columns;
    const size_t matrix =
        row / shape->rows * size_min(shape->last_channels, COLOR_PLANES) + channel;
    if (channel < COLOR_PLANES) {
        note_value(context, matrix * shape->rows + row % shape->rows, place % shape->columns,
                   value);
    }
}

/* An element that is larger than a pixel has filled only its first. */
static void complete_pixels(const pixel_grid *grid) {
    const size_t width = grid->size.width;
    for (size_t y = 0; y < grid->shape.matrices * grid->size.height; y++) {
        double *row = grid->levels + y * width;
        const size_t down = elements_at(y, grid->shape.rows, grid->size.height);
        if (down == 0) {
            memcpy(row, row - width, width * sizeof *row);
            continue;
        }
        for (size_t x = 0; x < width; x++) {
            const size_t across = elements_at(x, grid->shape.columns, width);
            row[x] = across == 0        ? row[x - 1]
                     : grid->takes_mean ? row[x] / (double)(across * down)
                                        : row[x];
        }
    }
}

/* Colours run from 0 to 1 or from 0 to 255, unless the values go further. */
static value_span span_of_colors(value_span span, const stream *info) {
    const bool of_bytes = span.greatest > 1 || info->origin.type.part == SCALAR_UINT8;
    return (value_span){fmin(span.least, 0), fmax(span.greatest, of_bytes ? UINT8_MAX : 1)};
}

/* Channels that come last in the tensor are numbered as if they stood before its rows. */
static const char **name_panels(const stream *info, const plot_shape *shape) {
    layout panels = info->layout;
    size_t axes = panels.rank - 2;
    if (shape->last_channels != 0) {
        panels.shape[axes - 1] = size_min(shape->last_channels, COLOR_PLANES);
    }
    axes -= shape->planes > 1 || shape->last_channels == 1;
    return caption_numbers(&panels, axes, plot_shape_panels(shape));
}

static bool draw(const stream *info, const pixel_grid *grid, const plot_request *request,
                 const picture_request *picture, const resources *limits) {
    const plot_shape *shape = &grid->shape;
    const bool upward = request->origin == ORIGIN_BOTTOM;
    const double shift =
        signals_rate(info) == 0 ? 0.5 : 0; /* an index stands at its element's middle */
    const double last_row = (double)shape->rows - 0.5;
    const char **numbers = name_panels(info, shape);
    heat_map map = {
        .x_axis = caption_time(info, -shift, (double)shape->columns - shift, "Column"),
        .y_axis = {"Row", UNIT_INDEX, AXIS_LINEAR, upward ? -0.5 : last_row,
                   upward ? last_row : -0.5},
        .level_axis = grid->values,
        .panels = plot_shape_panels(shape),
        .names = plot_shape_panels(shape) > 1 ? numbers : NULL,
        .levels = grid->levels,
        .bottom_row_first = upward,
        .in_color = shape->planes > 1,
    };
    value_limits_fit(&request->limits, map.in_color ? span_of_colors(grid->span, info) : grid->span,
                     0, &map.level_axis);
    const bool ok =
        numbers != NULL ? heat_map_write(&map, picture, limits) : report_no_memory(limits->report);
    free((void *)numbers);
    return ok;
}

bool plot_heat_map(stream *input, const plot_request *request, const resources *limits) {
    const caption_text caption = plot_caption(request->part, caption_unit(input, request->unit));
    pixel_grid grid = {.shape = plot_shape_of(input, request),
                       .values = {.name = caption.text, .scale = request->level_scale},
                       .span = value_span_empty()};
    const size_t panels = plot_shape_panels(&grid.shape);
    const picture_request picture = plot_shape_picture(&grid.shape, input, request);
    grid.size = picture_panel_size(&picture, panels);
    grid.takes_mean = grid.shape.planes > 1 || format_is_picture(input->origin.format);
    if (!heat_map_allocate_planes(&picture, panels, grid.shape.planes, limits, &grid.levels)) {
        return false;
    }
    for (size_t i = 0; i < grid.shape.matrices * grid.size.height * grid.size.width; i++) {
        grid.levels[i] = grid.takes_mean ? 0 : NAN;
    }
    bool ok = plot_scan(input, request->part, limits,
                        grid.shape.last_channels != 0 ? note_channel : note_value, &grid);
    if (ok) {
        complete_pixels(&grid);
        ok = draw(input, &grid, request, &picture, limits);
    }
    free(grid.levels);
    return ok;
}
