#ifndef TENSOR_SUMMARY_KERNELS_H
#define TENSOR_SUMMARY_KERNELS_H

#include "tensor/summary.h"

typedef struct {
    summary (*summarise)(const void *values, size_t count);
} summary_kernels;

#endif
