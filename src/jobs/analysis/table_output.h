/* Columns of numbers, written as a table with a header, or as a (columns, rows) tensor. */
#ifndef JOBS_TABLE_OUTPUT_H
#define JOBS_TABLE_OUTPUT_H

#include "jobs/analysis/block_output.h"

bool table_write(const double *values, size_t columns, size_t rows, const char *const *names,
                 const output_target *target, const resources *limits);

#endif
