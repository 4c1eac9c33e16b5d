/* NumPy's .npy format. */
#ifndef FORMATS_ARRAYS_NPY_H
#define FORMATS_ARRAYS_NPY_H

#include "data/reading.h"

/* It also reads a member of an archive. */
bool npy_open(opened_file *from);

#endif
