/* A panel for each matrix. A pixel shows the greatest of its elements, so that no peak is lost. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "jobs/picture/captions.h"
#include "jobs/picture/plot_scan.h"
#include "picture/heat_map.h"

typedef struct {
    plot_shape shape;
    panel_size size;
    double *levels;
} pixel_grid;

static size_t first_pixel(size_t element, size_t elements, size_t pixels) {
    return size_mul(element, pixels) / elements;
}

static void note_value(void *context, size_t row, size_t column, double value) {
    const pixel_grid *grid = context;
    const size_t y = first_pixel(row, grid->shape.rows, grid->size.height);
    const size_t x = first_pixel(column, grid->shape.columns, grid->size.width);
    double *pixel = grid->levels + y * grid->size.width + x;
    *pixel = value > *pixel || isnan(*pixel) ? value : *pixel;
}

static bool starts_element(size_t pixel, size_t elements, size_t pixels) {
    return elements >= pixels ||
           first_pixel(size_ceil_div(pixel * elements, pixels), elements, pixels) == pixel;
}

/* An element that is larger than a pixel has filled only its first. */
static void enlarge(const pixel_grid *grid) {
    const size_t width = grid->size.width;
    for (size_t y = 0; y < grid->shape.panels * grid->size.height; y++) {
        double *row = grid->levels + y * width;
        if (!starts_element(y, grid->shape.rows, grid->size.height)) {
            memcpy(row, row - width, width * sizeof *row);
            continue;
        }
        for (size_t x = 1; x < width; x++) {
            row[x] = starts_element(x, grid->shape.columns, width) ? row[x] : row[x - 1];
        }
    }
}

/* A bare map has a pixel for each element, unless a size is given. */
static picture_request size_picture(picture_request picture, plot_shape shape) {
    if (picture.bare && !picture_is_on_terminal(&picture)) {
        picture.width = picture.width != 0 ? picture.width : shape.columns;
        picture.height = picture.height != 0 ? picture.height : shape.rows;
    }
    return picture;
}

static bool draw(const source_info *info, const pixel_grid *grid, axis values,
                 const picture_request *picture, const resources *limits) {
    const plot_shape shape = grid->shape;
    const double shift = info->rate == 0 ? 0.5 : 0; /* an index stands at its element's middle */
    const char **numbers = caption_numbers(&info->layout, info->layout.rank - 2, shape.panels);
    const heat_map map = {
        .x_axis = caption_time(info, -shift, (double)shape.columns - shift, "Column"),
        .y_axis = {"Row", UNIT_INDEX, AXIS_LINEAR, (double)shape.rows - 0.5, -0.5},
        .level_axis = values,
        .panels = shape.panels,
        .names = shape.panels > 1 ? numbers : NULL,
        .levels = grid->levels,
    };
    const bool ok =
        numbers != NULL ? heat_map_write(&map, picture, limits) : report_no_memory(limits->report);
    free((void *)numbers);
    return ok;
}

bool plot_heat_map(source *input, const plot_request *request, const resources *limits) {
    const source_info *info = source_describe(input);
    pixel_grid grid = {.shape = plot_shape_of(&info->layout)};
    const picture_request picture = size_picture(request->picture, grid.shape);
    grid.size = picture_panel_size(&picture, grid.shape.panels);
    if (!heat_map_allocate(&picture, grid.shape.panels, limits, &grid.levels)) {
        return false;
    }
    for (size_t i = 0; i < grid.shape.panels * grid.size.height * grid.size.width; i++) {
        grid.levels[i] = NAN;
    }
    axis values;
    bool ok = plot_scan(input, request, limits, note_value, &grid, &values);
    if (ok) {
        enlarge(&grid);
        ok = draw(info, &grid, values, &picture, limits);
    }
    free(grid.levels);
    return ok;
}
