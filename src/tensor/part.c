#include "tensor/part.h"

#include <string.h>

#include "tensor/dispatch.h"
#include "tensor/part_kernels.h"

ISA_TABLES(part_kernels, part_takers);

dtype part_result_type(complex_part part, dtype type) {
    return (dtype){type.part, type.is_complex && (part == PART_WHOLE || part == PART_CONJ)};
}

void part_take(complex_part part, dtype type, void *to, const void *from, size_t count) {
    part_kernel *take =
        part_takers[isa_in_use()][dtype_precision(type)]->take[part][type.is_complex];
    if (take != NULL) {
        take(to, from, count);
    } else if (to != from && count > 0) {
        memcpy(to, from, count * dtype_size(type));
    }
}
