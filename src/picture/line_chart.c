#include "picture/line_chart.h"

#include <stdlib.h>

#include "picture/chart.h"

bool line_chart_write(const line_chart *lines, const picture_request *request,
                      const resources *limits) {
    curve *curves = calloc(lines->lines, sizeof *curves);
    if (curves == NULL) {
        return report_no_memory(limits->report);
    }
    for (size_t i = 0; i < lines->lines; i++) {
        curves[i] = (curve){.name = lines->names != NULL ? lines->names[i] : NULL,
                            .points = lines->points,
                            .x = lines->x,
                            .y = lines->y + i * lines->points};
    }
    const chart_panel panel = {lines->y_axis, {.depth = lines->y_depth}, curves, lines->lines};
    const bool ok = chart_write(&(chart){lines->x_axis, &panel, 1}, request, limits);
    free(curves);
    return ok;
}
