/* The header of NumPy's .npy format. */
#ifndef FORMATS_ARRAYS_NPY_H
#define FORMATS_ARRAYS_NPY_H

#include "tensor/layout.h"

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_BYTES = 6, NPY_MOST_WRITTEN = 1024 };

#endif
