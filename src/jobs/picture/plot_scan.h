/* Shows each element of a tensor to one of the two kinds of plot. */
#ifndef JOBS_PLOT_SCAN_H
#define JOBS_PLOT_SCAN_H

#include "jobs/picture/plot.h"

/* The last two axes of a tensor, where the others count panels. */
typedef struct {
    size_t panels, rows, columns;
} plot_shape;

plot_shape plot_shape_of(const layout *tensor);

/* The columns of a row come in order. Rows are counted through all the panels. */
typedef void plot_visitor(void *context, size_t row, size_t column, double value);

/* The source knows its length. *values spans the finite ones, or what the request asks for. */
bool plot_scan(source *input, const plot_request *request, const resources *limits,
               plot_visitor *visit, void *context, axis *values);

bool plot_lines(source *input, const plot_request *request, const resources *limits);
bool plot_heat_map(source *input, const plot_request *request, const resources *limits);

#endif
