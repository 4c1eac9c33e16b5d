/* NetCDF-4 and MATLAB's version 7.3 are HDF5, each with its own conventions. They are read through
 * libhdf5 itself, since libnetcdf and matio would follow a file's links to other files. */
#ifndef FORMATS_SCIENCE_HDF5_H
#define FORMATS_SCIENCE_HDF5_H

#include "data/reading.h"

#define MATLAB_DAMAGE "the MATLAB file is cut short or damaged"
#define SPARSE_REFUSAL "it is sparse; save it again after full()"

bool hdf5_open(opened_file *from, bool is_matlab);

#endif
