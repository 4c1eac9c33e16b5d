/* For the jobs that still write their own tables. */
#ifndef OPS_OLD_TABLE_WRITE_H
#define OPS_OLD_TABLE_WRITE_H

#include "ops/old/deliver.h"
#include "ops/table.h"

typedef struct old_table table;

bool table_open(const table_spec *spec, const destination *target, const resources *limits,
                table **opened);
bool table_add(table *results, const double *values, size_t count);
bool table_finish(table *results, bool well);
bool table_write(const table_spec *spec, const double *values, const destination *target,
                 const resources *limits);

#endif
