/* What the lines of signals and those of a table of frequencies share. */
#ifndef OPS_PICTURE_PLOT_LINES_H
#define OPS_PICTURE_PLOT_LINES_H

#include "ops/picture/plot_scan.h"
#include "picture/chart.h"
#include "picture/symbol.h"

/* The last two are the tables of `transfer` and `bands`. */
typedef enum { TABLE_NONE, TABLE_OF_LINES, TABLE_OF_RESPONSE, TABLE_OF_BANDS } table_kind;

/* The columns before the levels: frequency, low and high. */
enum { BAND_COLUMNS = 3 };

typedef struct {
    const stream *info;
    const plot_request *request;
    table_kind kind;
    size_t first_signal, lines, columns;
    size_t stretch, points; /* the samples in a stretch, and the points of a line */
    double *x, *y;          /* (first_signal or 1, points), and after it (lines, points) */
    curve *curves;
    axis x_axis;
    caption_text x_name, names[MOST_SYMBOLS];
} line_plot;

table_kind plot_table_kind(const stream *info, const plot_request *request);

/* Fills `x` and `y` in rising order of frequency, and sets the x axis. It needs room for two more
 * columns meanwhile. */
bool plot_table_read(line_plot *plot, stream *input, const resources *limits);

#endif
