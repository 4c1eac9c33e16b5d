/* A line for each signal. A long one is cut into stretches, which keep their two extremes. */
#include "ops/picture/plot_lines.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/signals.h"
#include "picture/bode.h"

enum { STRETCHES_PER_PIXEL = 8, BARS_DEPTH_DB = 100 };

/* A stretch is two points: its extremes, in the order in which they came. */
static void note_in_stretch(void *context, size_t row, size_t column, double value) {
    const line_plot *plot = context;
    double *pair = plot->y + row * plot->points + 2 * (column / plot->stretch);
    if (column % plot->stretch == 0 || !isfinite(pair[0])) {
        pair[0] = pair[1] = value;
    } else if (isfinite(value) && (value > pair[0]) == (value > pair[1]) && value != pair[0] &&
               value != pair[1]) {
        /* Of the old two, the one that is farther from the new extreme stays. */
        pair[0] = (value > pair[0]) == (pair[1] < pair[0]) ? pair[1] : pair[0];
        pair[1] = value;
    }
}

static bool read_signals(line_plot *plot, stream *input, const resources *limits) {
    for (size_t i = 0; i < plot->points / 2; i++) {
        const size_t last = size_min((i + 1) * plot->stretch, plot->columns) - 1;
        const axis ends = caption_time(plot->info, (double)(i * plot->stretch), (double)last, NULL);
        plot->x[2 * i] = ends.from;
        plot->x[2 * i + 1] = ends.to;
    }
    plot->x_axis = caption_time(plot->info, 0, (double)plot->columns - 1, "Index");
    return plot_scan(input, plot->request->part, limits, note_in_stretch, plot);
}

/* Signals that share no unit have theirs in the legend, unless their names hold it. */
static const char *name_line(line_plot *plot, size_t line, bool with_unit) {
    const stream *info = plot->info;
    const size_t signal = plot->first_signal + line;
    if (line >= MOST_SYMBOLS || (signals_names(info) == NULL && info->layout.rank <= 2)) {
        return NULL;
    }
    caption_text *name = &plot->names[line];
    if (signals_names(info) == NULL) {
        *name = caption_index(&info->layout, info->layout.rank - 1, line);
        return name->text;
    }
    if (!with_unit || strstr(signals_names(info)[signal], signals_unit(info, signal)) != NULL) {
        return signals_names(info)[signal];
    }
    *name = caption_quantity(signals_names(info)[signal], MEASURE_AMPLITUDE,
                             signals_unit(info, signal), false);
    return name->text;
}

/* As fftk names them: gain_db, or amplitude_db_2. */
static bool are_decibels(const line_plot *plot) {
    bool all = plot->first_signal > 0 && plot->request->part == PART_WHOLE;
    for (size_t i = 0; all && i < plot->lines; i++) {
        const char *mark = strstr(signals_names(plot->info)[plot->first_signal + i], "_db");
        all = mark != NULL && (mark[3] == '\0' || mark[3] == '_');
    }
    return all;
}

static bool draw(line_plot *plot, const resources *limits) {
    const plot_request *request = plot->request;
    stream drawn = *plot->info;
    if (plot->first_signal > 0 && drawn.labels.axes[0].units != NULL) {
        drawn.labels.axes[0].units += plot->first_signal;
        drawn.layout.shape[0] = plot->lines;
    }
    const char *unit = caption_unit(&drawn, request->unit);
    const bool bars = plot->kind == TABLE_OF_BANDS && !request->lines;
    for (size_t i = 0; i < plot->lines; i++) {
        plot->curves[i] = (curve){.name = name_line(plot, i, unit == NULL),
                                  .points = plot->points,
                                  .x = bars ? NULL : plot->x,
                                  .y = plot->y + i * plot->points,
                                  .left = bars ? plot->x + plot->points : NULL,
                                  .right = bars ? plot->x + 2 * plot->points : NULL};
    }
    const complex_part part = are_decibels(plot) ? PART_DB : request->part;
    const bool is_own_unit = part != request->part && unit != NULL && strncmp(unit, "dB", 2) == 0;
    const caption_text caption = plot_caption(is_own_unit ? PART_WHOLE : part, unit);
    chart_panel panel = {.y_axis = {.name = caption.text, .scale = request->level_scale},
                         .limits = request->limits,
                         .curves = plot->curves,
                         .count = plot->lines};
    panel.limits.depth = bars && part == PART_DB ? BARS_DEPTH_DB : 0;
    return chart_write(&(chart){plot->x_axis, &panel, 1}, &request->picture, limits);
}

static bool draw_response(line_plot *plot, const resources *limits) {
    const plot_request *request = plot->request;
    if (request->part != PART_WHOLE || request->level_scale != AXIS_LINEAR ||
        request->unit != NULL) {
        return report_fail(limits->report,
                           "%s: a Bode plot takes no --part, --level-scale or --unit; add --lines",
                           plot->info->name);
    }
    return bode_write(&(bode_plot){plot->x_axis, request->limits, plot->points, plot->x},
                      &request->picture, limits);
}

bool plot_lines(stream *input, const plot_request *request, const resources *limits) {
    const layout *tensor = &input->layout;
    line_plot plot = {.info = input, .request = request, .kind = plot_table_kind(input, request)};
    const bool is_table = plot.kind != TABLE_NONE;
    const size_t places = plot.kind == TABLE_OF_BANDS ? BAND_COLUMNS : 1;
    plot.first_signal = is_table ? places : 0;
    plot.columns = tensor->rank > 0 ? tensor->shape[tensor->rank - 1] : 1;
    plot.lines = layout_elements(tensor) / plot.columns - plot.first_signal;
    const size_t most = picture_panel_size(&request->picture, 1).width * STRETCHES_PER_PIXEL;
    plot.stretch = size_ceil_div(plot.columns, most);
    plot.points = is_table ? plot.columns : 2 * size_ceil_div(plot.columns, plot.stretch);
    const size_t line_bytes = size_add(size_mul(plot.points, sizeof *plot.x), sizeof(curve));
    const size_t to_sort = is_table ? places + 2 : 0;
    if (size_mul(plot.lines + to_sort, line_bytes) > limits->memory) {
        return report_fail(limits->report,
                           "%s: %zu lines need more than --memory; pick some with --channel",
                           input->name, plot.lines);
    }
    plot.x = calloc(places + plot.lines, plot.points * sizeof *plot.x);
    plot.curves = calloc(plot.lines, sizeof *plot.curves);
    bool ok = (plot.x != NULL && plot.curves != NULL) || report_no_memory(limits->report);
    if (ok) {
        plot.y = plot.x + places * plot.points;
        ok = (is_table ? plot_table_read : read_signals)(&plot, input, limits) &&
             (plot.kind == TABLE_OF_RESPONSE ? draw_response : draw)(&plot, limits);
    }
    free(plot.x);
    free(plot.curves);
    return ok;
}
