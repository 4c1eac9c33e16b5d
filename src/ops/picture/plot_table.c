/* A table of frequencies is kept whole, since its rows need not be evenly spaced. */
#include <stdlib.h>
#include <strings.h>

#include "data/signals.h"
#include "data/views/column_names.h"
#include "ops/picture/plot_lines.h"

/* A logger's table has a time, and then a column of that name is a signal like any other. */
bool plot_has_frequencies(const stream *info) {
    return signals_names(info) != NULL && signals_rate(info) == 0 && info->layout.rank == 2 &&
           info->layout.shape[0] > 1 && !info->layout.type.is_complex &&
           column_is_frequency(signals_names(info)[0]);
}

static bool is_named(const stream *info, size_t column, const char *name) {
    return column < info->layout.shape[0] && strcasecmp(signals_names(info)[column], name) == 0;
}

table_kind plot_table_kind(const stream *info, const plot_request *request) {
    if (!plot_has_frequencies(info)) {
        return TABLE_NONE;
    }
    const size_t columns = info->layout.shape[0];
    if (columns > BAND_COLUMNS && is_named(info, 1, "low") && is_named(info, 2, "high")) {
        return TABLE_OF_BANDS;
    }
    return !request->lines && columns == 4 && is_named(info, 1, "gain_db") &&
                   is_named(info, 2, "phase_deg") && is_named(info, 3, "coherence")
               ? TABLE_OF_RESPONSE
               : TABLE_OF_LINES;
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
    for (size_t signal = 0; signal < plot->first_signal + plot->lines; signal++) {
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

/* Measurements take a log axis unasked, if it has a place for them. */
static axis_scale frequency_scale(const line_plot *plot) {
    if (plot->request->has_frequency_scale || plot->kind == TABLE_OF_LINES) {
        return plot->request->frequency_scale;
    }
    bool fits = plot->x[0] >= 0;
    for (size_t i = 0; plot->kind == TABLE_OF_BANDS && i < plot->points; i++) {
        fits = fits && plot->x[plot->points + i] > 0;
    }
    return fits ? AXIS_LOG : AXIS_LINEAR;
}

/* Plain numbers are in hertz, as fftk writes them, unless they may be cycles per sample. */
static void name_frequencies(line_plot *plot) {
    const stream *info = plot->info;
    const char *unit = signals_unit(info, 0);
    const bool plain = strcasecmp(signals_names(info)[0], "frequency") == 0;
    const double most = fmax(-plot->x[0], plot->x[plot->points - 1]);
    const bool hertz = strcasecmp(unit, "Hz") == 0 || (plain && unit[0] == '\0' && most > 0.5);
    plot->x_name =
        caption_quantity(plain || unit[0] != '\0' ? "Frequency" : signals_names(info)[0],
                         MEASURE_AMPLITUDE, hertz || unit[0] == '\0' ? NULL : unit, false);
    plot->x_axis = (axis){.name = plot->x_name.text,
                          .unit = hertz ? UNIT_HERTZ : UNIT_NONE,
                          .scale = frequency_scale(plot)};
}

/* The part is taken of the values alone. */
bool plot_table_read(line_plot *plot, stream *input, const resources *limits) {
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
