/* A table's time column, which is no signal but gives the rate. */
#ifndef IO_TEXT_TIME_H
#define IO_TEXT_TIME_H

#include "io/source_file.h"
#include "io/text/header.h"

/* Starts zeroed. */
typedef struct {
    double per_second;
    size_t count;
    double first, last;
    double least_step, greatest_step;
    size_t least_line, greatest_line;
} time_axis;

/* Sets from->time_column, and takes its name out of from->names. */
bool time_choose_column(source_file *from, const preamble *above, char separator, size_t columns,
                        time_axis *time);

void time_add(time_axis *time, double stamp, size_t line);

/* Sets the source's rate. */
bool time_finish(source_file *from, const time_axis *time);

#endif
