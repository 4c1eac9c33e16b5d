#include "tensor/dispatch.h"
#include "signal/measure/measure_kernels.h"

ISA_TABLES(measure_kernels, measure_table);

const measure_kernels *measure_kernels_for(fftk_precision precision) {
    return measure_table[isa_in_use()][precision];
}
