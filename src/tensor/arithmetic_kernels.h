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
    /* Slower, but right also where a term is beyond the range and the result is not. */
    elementwise_kernel *multiply_any_complex, *divide_any_complex;
    elementwise_kernel *least, *greatest; /* NaN if either is */
    elementwise_kernel *hypotenuse;
    /* Multiplies complex numbers of single precision by `common` and by one of `factors` each, in
     * this table's precision. It gives the count of reals done, which fill whole vectors. */
    size_t (*rotate_singles)(float *values, const void *factors, const void *common, size_t count);
} arithmetic_kernels;

#endif
