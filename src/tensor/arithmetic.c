#include "tensor/arithmetic.h"

#include "tensor/dispatch.h"

ISA_TABLES(arithmetic_kernels, calculators);

const arithmetic_kernels *arithmetic_kernels_for(fftk_precision precision) {
    return calculators[isa_in_use()][precision];
}

void arithmetic_apply(arithmetic what, dtype type, void *to, const void *a, const void *b,
                      size_t count) {
    const arithmetic_kernels *all = arithmetic_kernels_for(dtype_precision(type));
    elementwise_kernel *const kernels[] = {
        [ARITHMETIC_MULTIPLY] = type.is_complex ? all->multiply_complex : all->multiply_real,
        [ARITHMETIC_DIVIDE] = type.is_complex ? all->divide_complex : all->divide_real,
        [ARITHMETIC_ADD] = all->add,
        [ARITHMETIC_SUBTRACT] = all->subtract,
    };
    kernels[what](to, a, b, type.is_complex ? 2 * count : count);
}
