/* The libraries of formats that are loaded on demand. configure may leave out all but the first
 * two. */
#ifndef FORMATS_OPTIONAL_H
#define FORMATS_OPTIONAL_H

#include "base/loader.h"
#include "base/report.h"

typedef enum {
    LIBRARY_SNDFILE,
    LIBRARY_MPG123,
    LIBRARY_TIFF,
    LIBRARY_JPEG,
    LIBRARY_ZIP,
    LIBRARY_EXPAT,
    LIBRARY_ARCHIVE,
    LIBRARY_MATIO,
    LIBRARY_NETCDF,
    LIBRARY_HDF5,
    LIBRARY_CFITSIO,
    LIBRARY_EDF
} optional_library;

/* See loader_open. `name` is that of the file that needs the library. */
bool optional_load(optional_library which, const loaded_symbol *symbols, void *functions,
                   const char *name, report *problems);

#endif
