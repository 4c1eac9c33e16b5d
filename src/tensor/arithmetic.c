#include "tensor/arithmetic.h"

#include "tensor/dispatch.h"
#include "tensor/overflow.h"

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
        [ARITHMETIC_LEAST] = all->least,
        [ARITHMETIC_GREATEST] = all->greatest,
    };
    kernels[what](to, a, b, type.is_complex ? 2 * count : count);
}

bool arithmetic_has_terms(arithmetic what, dtype type) {
    return type.is_complex && (what == ARITHMETIC_MULTIPLY || what == ARITHMETIC_DIVIDE);
}

void arithmetic_apply_to_any(arithmetic what, dtype type, void *to, const void *a, const void *b,
                             size_t count) {
    overflow_forget();
    arithmetic_apply(what, type, to, a, b, count);
    if (!arithmetic_has_terms(what, type)) {
        return;
    }
    const arithmetic_kernels *all = arithmetic_kernels_for(dtype_precision(type));
    if (what == ARITHMETIC_MULTIPLY && overflow_happened()) {
        all->multiply_any_complex(to, a, b, 2 * count);
    } else if (what == ARITHMETIC_DIVIDE && overflow_or_underflow_happened()) {
        all->divide_any_complex(to, a, b, 2 * count);
    }
}
