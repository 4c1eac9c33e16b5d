/* A line for each signal. A long one is cut into stretches, which keep their two extremes. A table
 * with frequencies is kept whole, since its rows need not be evenly spaced. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/checked.h"
#include "io/views/column_names.h"
#include "jobs/picture/plot_scan.h"
#include "picture/chart.h"
#include "picture/symbol.h"

enum { STRETCHES_PER_PIXEL = 8 };

typedef struct {
    const source_info *info;
    const plot_request *request;
    size_t first_signal, lines, columns;
    size_t stretch, points; /* the samples in a stretch, and the points of a line */
    double *x, *y;          /* (points), and after it (lines, points) */
    curve *curves;
    axis x_axis;
    caption_text x_name, names[MOST_SYMBOLS];
} line_plot;

/* A logger's table has a time, and then a column of that name is a signal like any other. */
bool plot_has_frequencies(const source_info *info) {
    return info->signal_names != NULL && info->rate == 0 && info->layout.rank == 2 &&
           info->layout.shape[0] > 1 && !info->layout.type.is_complex &&
           column_is_frequency(info->signal_names[0]);
}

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

static bool read_signals(line_plot *plot, source *input, const resources *limits) {
    for (size_t i = 0; i < plot->points / 2; i++) {
        const size_t last = size_min((i + 1) * plot->stretch, plot->columns) - 1;
        const axis ends = caption_time(plot->info, (double)(i * plot->stretch), (double)last, NULL);
        plot->x[2 * i] = ends.from;
        plot->x[2 * i + 1] = ends.to;
    }
    plot->x_axis = caption_time(plot->info, 0, (double)plot->columns - 1, "Index");
    return plot_scan(input, plot->request->part, limits, note_in_stretch, plot);
}

/* The frequencies are the first signal, so they fill x, and the others y. */
static void note_in_table(void *context, size_t row, size_t column, double value) {
    const line_plot *plot = context;
    plot->x[row * plot->points + column] = value;
}

typedef struct {
    double value;
    size_t row;
} table_cell;

static int by_value(const void *first, const void *second) {
    const table_cell *a = first;
    const table_cell *b = second;
    const int order = isnan(a->value) || isnan(b->value)
                          ? !!isnan(a->value) - !!isnan(b->value)
                          : (a->value > b->value) - (a->value < b->value);
    return order != 0 ? order : (a->row > b->row) - (a->row < b->row);
}

/* A sweep may run downward, and an FFT has its negative frequencies last. */
static bool sort_rows(const line_plot *plot, report *problems) {
    table_cell *cells = calloc(plot->points, sizeof *cells);
    if (cells == NULL) {
        return report_no_memory(problems);
    }
    for (size_t i = 0; i < plot->points; i++) {
        cells[i] = (table_cell){plot->x[i], i};
    }
    qsort(cells, plot->points, sizeof *cells, by_value);
    for (size_t signal = 0; signal <= plot->lines; signal++) {
        double *values = plot->x + signal * plot->points;
        for (size_t i = 0; i < plot->points; i++) {
            cells[i].value = values[cells[i].row];
        }
        for (size_t i = 0; i < plot->points; i++) {
            values[i] = cells[i].value;
        }
    }
    free(cells);
    return true;
}

/* Numbers without a unit are in hertz, as fftk writes them, unless they may be cycles per sample.
 */
static void name_frequencies(line_plot *plot) {
    const source_info *info = plot->info;
    const char *unit = info->signal_units != NULL ? info->signal_units[0] : "";
    const bool plain = strcasecmp(info->signal_names[0], "frequency") == 0;
    const double most = fmax(-plot->x[0], plot->x[plot->points - 1]);
    const bool hertz = strcasecmp(unit, "Hz") == 0 || (plain && unit[0] == '\0' && most > 0.5);
    plot->x_name =
        caption_quantity(plain || unit[0] != '\0' ? "Frequency" : info->signal_names[0],
                         MEASURE_AMPLITUDE, hertz || unit[0] == '\0' ? NULL : unit, false);
    plot->x_axis = (axis){.name = plot->x_name.text,
                          .unit = hertz ? UNIT_HERTZ : UNIT_NONE,
                          .scale = plot->request->frequency_scale};
}

/* The part is taken of the values alone. */
static bool read_table(line_plot *plot, source *input, const resources *limits) {
    const dtype type = dtype_working(FFTK_DOUBLE, false);
    if (!plot_scan(input, PART_WHOLE, limits, note_in_table, plot) ||
        !sort_rows(plot, limits->report)) {
        return false;
    }
    part_take(plot->request->part, type, plot->y, plot->y, plot->lines * plot->points);
    name_frequencies(plot);
    return plot->x_axis.scale == AXIS_LINEAR || !(plot->x[0] < 0) ||
           report_fail(limits->report, "%s: this --freq-scale cannot show negative frequencies",
                       plot->info->name);
}

/* Signals that share no unit have theirs in the legend, unless their names hold it. */
static const char *name_line(line_plot *plot, size_t line, bool with_unit) {
    const source_info *info = plot->info;
    const size_t signal = plot->first_signal + line;
    if (line >= MOST_SYMBOLS || (info->signal_names == NULL && info->layout.rank <= 2)) {
        return NULL;
    }
    caption_text *name = &plot->names[line];
    if (info->signal_names == NULL) {
        *name = caption_index(&info->layout, info->layout.rank - 1, line);
        return name->text;
    }
    if (!with_unit || info->signal_units == NULL ||
        strstr(info->signal_names[signal], info->signal_units[signal]) != NULL) {
        return info->signal_names[signal];
    }
    *name = caption_quantity(info->signal_names[signal], MEASURE_AMPLITUDE,
                             info->signal_units[signal], false);
    return name->text;
}

/* As fftk names them: gain_db, or amplitude_db_2. */
static bool are_decibels(const line_plot *plot) {
    bool all = plot->first_signal > 0 && plot->request->part == PART_WHOLE;
    for (size_t i = 0; all && i < plot->lines; i++) {
        const char *mark = strstr(plot->info->signal_names[plot->first_signal + i], "_db");
        all = mark != NULL && (mark[3] == '\0' || mark[3] == '_');
    }
    return all;
}

static bool draw(line_plot *plot, const resources *limits) {
    const plot_request *request = plot->request;
    source_info drawn = *plot->info;
    if (plot->first_signal > 0 && drawn.signal_units != NULL) {
        drawn.signal_units++;
        drawn.layout.shape[0]--;
    }
    const char *unit = caption_unit(&drawn, request->unit);
    for (size_t i = 0; i < plot->lines; i++) {
        plot->curves[i] = (curve){.name = name_line(plot, i, unit == NULL),
                                  .points = plot->points,
                                  .x = plot->x,
                                  .y = plot->y + i * plot->points};
    }
    const caption_text caption =
        plot_caption(unit == NULL && are_decibels(plot) ? PART_DB : request->part, unit);
    const chart_panel panel = {.y_axis = {.name = caption.text, .scale = request->level_scale},
                               .limits = request->limits,
                               .curves = plot->curves,
                               .count = plot->lines};
    return chart_write(&(chart){plot->x_axis, &panel, 1}, &request->picture, limits);
}

bool plot_lines(source *input, const plot_request *request, const resources *limits) {
    const source_info *info = source_describe(input);
    const layout *tensor = &info->layout;
    const bool is_table = plot_has_frequencies(info);
    line_plot plot = {.info = info, .request = request, .first_signal = is_table};
    plot.columns = tensor->rank > 0 ? tensor->shape[tensor->rank - 1] : 1;
    plot.lines = layout_elements(tensor) / plot.columns - plot.first_signal;
    const size_t most = picture_panel_size(&request->picture, 1).width * STRETCHES_PER_PIXEL;
    plot.stretch = size_ceil_div(plot.columns, most);
    plot.points = is_table ? plot.columns : 2 * size_ceil_div(plot.columns, plot.stretch);
    const size_t line_bytes = size_add(size_mul(plot.points, sizeof *plot.x), sizeof(curve));
    const size_t to_sort = is_table ? 1 + sizeof(table_cell) / sizeof *plot.x : 0;
    if (size_mul(plot.lines + to_sort, line_bytes) > limits->memory) {
        return report_fail(limits->report,
                           "%s: %zu lines need more than --memory; pick some with --channel",
                           info->name, plot.lines);
    }
    plot.x = calloc(plot.lines + 1, plot.points * sizeof *plot.x);
    plot.curves = calloc(plot.lines, sizeof *plot.curves);
    bool ok = (plot.x != NULL && plot.curves != NULL) || report_no_memory(limits->report);
    if (ok) {
        plot.y = plot.x + plot.points;
        ok = (is_table ? read_table : read_signals)(&plot, input, limits) && draw(&plot, limits);
    }
    free(plot.x);
    free(plot.curves);
    return ok;
}
