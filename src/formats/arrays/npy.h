/* The header of NumPy's .npy format. */
#ifndef FORMATS_ARRAYS_NPY_H
#define FORMATS_ARRAYS_NPY_H

#include "tensor/layout.h"

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_BYTES = 6, NPY_MOST_WRITTEN = 1024 };

/* Whether the format has a name for the type. */
bool npy_holds(dtype type);

/* What numpy.save writes for the tensor. Gives its size, at most NPY_MOST_WRITTEN. */
size_t npy_write_header(const layout *tensor, byte_order bytes, unsigned char *header);

#endif
