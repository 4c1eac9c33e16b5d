#include "picture/heat_map.h"

#include <stdlib.h>

#include "base/checked.h"
#include "picture/figure.h"
#include "picture/labels.h"

bool heat_map_allocate_planes(const picture_request *request, size_t panels, size_t planes,
                              const resources *limits, double **levels) {
    const panel_size size = picture_panel_size(request, panels);
    const size_t rows = size_mul(size.height, panels);
    if (!picture_check_panels(request, panels, planes * sizeof **levels + sizeof(color), limits)) {
        return false;
    }
    *levels = calloc(size.width * rows, planes * sizeof **levels);
    return *levels != NULL || report_no_memory(limits->report);
}

static void draw_panel(const void *context, size_t panel, const panel_site *site) {
    canvas *on = site->on;
    const heat_map *map = context;
    const panel_size size = picture_panel_size(on->request, map->panels);
    const size_t planes = map->in_color ? COLOR_PLANES : 1;
    const size_t top = panel * planes * size.height + (map->bottom_row_first ? size.height - 1 : 0);
    const raster image = {.top_row = map->levels + top * size.width,
                          .stride = (map->bottom_row_first ? -1 : 1) * (ptrdiff_t)size.width,
                          .width = size.width,
                          .height = size.height,
                          .plane_step = map->in_color ? size.width * size.height : 0,
                          .colors = on->request->colors,
                          .logarithmic = map->level_axis.scale == AXIS_LOG,
                          .low = map->level_axis.from,
                          .high = map->level_axis.to};
    on->kind->image(on, site->area, &image);
}

bool heat_map_write(const heat_map *map, const picture_request *request, const resources *limits) {
    const char **labels = NULL;
    if (request->labels != NULL &&
        !labels_split(request->labels, map->panels, "panels", limits->report, &labels)) {
        return false;
    }
    const figure content = {.x_axis = map->x_axis,
                            .y_axes = &map->y_axis,
                            .y_axis_count = 1,
                            .panels = map->panels,
                            .panel_names = labels != NULL ? labels : map->names,
                            .color_bar = map->in_color ? NULL : &map->level_axis,
                            .draw_panel = draw_panel,
                            .context = map};
    const bool ok = figure_write(&content, request, limits);
    free((void *)labels);
    return ok;
}
