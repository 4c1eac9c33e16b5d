#include "tensor/dispatch.h"
#include "signal/kernels.h"

ISA_TABLES(signal_kernels, signal_table);

const signal_kernels *signal_kernels_for(fftk_precision precision) {
    return signal_table[isa_in_use()][precision];
}
