/* A line for each signal. A long one is cut into stretches, which keep their two extremes. */
#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "jobs/picture/captions.h"
#include "jobs/picture/plot_scan.h"
#include "picture/line_chart.h"

enum { STRETCHES_PER_PIXEL = 8 };

typedef struct {
    size_t stretch, stretches; /* the samples in each, and how many there are */
    double *extremes;          /* (lines, stretches, 2), in the order in which they came */
} envelope;

static void note_value(void *context, size_t row, size_t column, double value) {
    const envelope *kept = context;
    double *pair = kept->extremes + 2 * (row * kept->stretches + column / kept->stretch);
    if (column % kept->stretch == 0 || !isfinite(pair[0])) {
        pair[0] = pair[1] = value;
    } else if (isfinite(value) && (value > pair[0]) == (value > pair[1]) && value != pair[0] &&
               value != pair[1]) {
        /* Of the old two, the one that is farther from the new extreme stays. */
        pair[0] = (value > pair[0]) == (pair[1] < pair[0]) ? pair[1] : pair[0];
        pair[1] = value;
    }
}

static void place_points(const source_info *info, const envelope *kept, size_t columns, double *x) {
    for (size_t i = 0; i < kept->stretches; i++) {
        const size_t last = size_min((i + 1) * kept->stretch, columns) - 1;
        const axis ends = caption_time(info, (double)(i * kept->stretch), (double)last, NULL);
        x[2 * i] = ends.from;
        x[2 * i + 1] = ends.to;
    }
}

static bool draw(const source_info *info, line_chart *chart, const plot_request *request,
                 const resources *limits) {
    const layout *tensor = &info->layout;
    const char **numbers = NULL;
    chart->names = info->signal_names;
    if (!request->has_top && request->range == 0) {
        chart->y_axis.from = chart->y_axis.to = 0; /* the chart fits it, with a margin */
    }
    if (chart->names == NULL && tensor->rank > 2) {
        chart->names = numbers = caption_numbers(tensor, tensor->rank - 1, chart->lines);
        if (numbers == NULL) {
            return report_no_memory(limits->report);
        }
    }
    const bool ok = line_chart_write(chart, &request->picture, limits);
    free((void *)numbers);
    return ok;
}

bool plot_lines(source *input, const plot_request *request, const resources *limits) {
    const source_info *info = source_describe(input);
    const plot_shape shape = plot_shape_of(&info->layout);
    const size_t lines = shape.panels * shape.rows;
    const size_t most = picture_panel_size(&request->picture, 1).width * STRETCHES_PER_PIXEL;
    envelope kept = {.stretch = size_ceil_div(shape.columns, most)};
    kept.stretches = size_ceil_div(shape.columns, kept.stretch);
    const size_t points = 2 * kept.stretches;
    if (size_mul(lines, points * sizeof(double)) > limits->memory) {
        return report_fail(limits->report,
                           "%s: %zu lines need more than --memory; pick some with --channel",
                           info->name, lines);
    }
    double *x = calloc(lines + 1, points * sizeof *x);
    if (x == NULL) {
        return report_no_memory(limits->report);
    }
    kept.extremes = x + points;
    place_points(info, &kept, shape.columns, x);
    line_chart chart = {.x_axis = caption_time(info, 0, (double)shape.columns - 1, "Index"),
                        .points = points,
                        .lines = lines,
                        .x = x,
                        .y = kept.extremes};
    const bool ok = plot_scan(input, request, limits, note_value, &kept, &chart.y_axis) &&
                    draw(info, &chart, request, limits);
    free(x);
    return ok;
}
