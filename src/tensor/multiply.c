#include "tensor/multiply.h"

#include "tensor/dispatch.h"

ISA_TABLES(multiply_kernels, multipliers);

const multiply_kernels *multiply_kernels_for(fftk_precision precision) {
    return multipliers[isa_in_use()][precision];
}

void multiply(dtype type, void *to, const void *a, const void *b, size_t count) {
    const multiply_kernels *kernels = multiply_kernels_for(dtype_precision(type));
    if (type.is_complex) {
        kernels->multiply_complex(to, a, b, 2 * count);
    } else {
        kernels->multiply_real(to, a, b, count);
    }
}

void subtract(dtype type, void *to, const void *a, const void *b, size_t count) {
    multiply_kernels_for(dtype_precision(type))
        ->subtract(to, a, b, type.is_complex ? 2 * count : count);
}
