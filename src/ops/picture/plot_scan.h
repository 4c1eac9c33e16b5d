/* What the kinds of plot share. Each element is shown to them once, and the tensor is not held. */
#ifndef OPS_PICTURE_PLOT_SCAN_H
#define OPS_PICTURE_PLOT_SCAN_H

#include "ops/picture/captions.h"
#include "ops/picture/plot.h"

/* A row runs along the last axis, and rows are counted in C order. The columns of a row come in
 * order. */
typedef void plot_visitor(void *context, size_t row, size_t column, double value);

/* The source knows its length. */
bool plot_scan(stream *input, complex_part part, const resources *limits, plot_visitor *visit,
               void *context);

/* Names the values, for elements in `unit`, which may be NULL. */
caption_text plot_caption(complex_part part, const char *unit);

/* Whether the input is a table whose first column holds frequencies. */
bool plot_has_frequencies(const stream *info);

bool plot_lines(stream *input, const plot_request *request, const resources *limits);
bool plot_heat_map(stream *input, const plot_request *request, const resources *limits);

#endif
