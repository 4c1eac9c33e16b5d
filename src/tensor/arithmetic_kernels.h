#ifndef TENSOR_ARITHMETIC_KERNELS_H
#define TENSOR_ARITHMETIC_KERNELS_H

#include <stddef.h>

/* The count is of reals, two for a complex number. */
typedef void elementwise_kernel(void *to, const void *a, const void *b, size_t count);

typedef struct {
    elementwise_kernel *multiply_real, *multiply_complex;
    elementwise_kernel *scale_complex; /* b is one number */
    elementwise_kernel *add, *subtract;
    elementwise_kernel *divide_real, *divide_complex;
    elementwise_kernel *least, *greatest; /* NaN if either is */
    elementwise_kernel *hypotenuse;
} arithmetic_kernels;

#endif
