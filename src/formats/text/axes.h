/* The labels of a table's two axes: the names of its signals, and the coordinates of its rows. */
#ifndef FORMATS_TEXT_AXES_H
#define FORMATS_TEXT_AXES_H

#include "formats/text/table.h"

/* The coordinates of an axis, as a column of cells. */
typedef struct {
    cell_store *cells; /* a row for each place */
    size_t slot;
    walk_kind direction;
    double per_unit; /* what the numbers are divided by */
    double offset;   /* and what is then added */
} coordinate_list;

/* A start and a step if the coordinates are even, also in FFT order; otherwise nothing. */
bool axis_fit(const coordinate_list *list, axis_label *axis);

/* Lists them one by one. */
bool axis_list_values(const coordinate_list *list, const resources *limits, axis_label *axis);

/* The name and the unit of the axis that a heading such as "Freq (kHz)" or "x (m)" stands for, and
 * how many of its numbers make one of that unit. The name is NULL if it stands for none. */
bool axis_of_heading(text_span name, text_span unit, const resources *limits, axis_label *axis,
                     double *per_unit);

/* The time of the rows, at that rate. With `is_listed`, each keeps its own. */
bool table_label_time(table *in, double rate, bool is_listed);

/* The names and units of the columns `picks`. */
bool table_label_columns(table *in, const size_t *picks, size_t count, axis_label *axis);

/* The words of the first column, from row `first` on. There are none if the head lacks some rows.
 */
bool table_label_lines(table *in, size_t first, axis_label *axis);

#endif
