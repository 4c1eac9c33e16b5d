/* Real factors, laid out so that one loop multiplies real or complex samples by them. */
#ifndef SIGNAL_WEIGHTS_H
#define SIGNAL_WEIGHTS_H

#include "tensor/dtype.h"

/* `count` elements of a working type, with each value in every part. The caller frees them. NULL
 * if there is no memory. */
void *weights_for(dtype type, const double *values, size_t count);

#endif
