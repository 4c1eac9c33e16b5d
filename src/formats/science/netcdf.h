/* What the reader and the writer of NetCDF share. */
#ifndef FORMATS_SCIENCE_NETCDF_H
#define FORMATS_SCIENCE_NETCDF_H

#include "data/sink_plan.h"
#include "data/writer.h"

bool netcdf_plan(const char *name, const layout *delivered, report *problems, sink_plan *plan);
bool netcdf_create(const writer *model, writer **opened);

/* NetCDF's types, by their numbers, which the format fixes. Those that are no numbers have BOOL. */
enum { NETCDF_TYPES = 12 };
extern const scalar_type netcdf_types[NETCDF_TYPES];

#endif
