#include "fft/isa.h"
#include "signal/kernels.h"

ISA_TABLES(signal_kernels, signal_table);

const signal_kernels *signal_kernels_for(fftk_precision precision) {
    isa set = ISA_SCALAR;
    (void)isa_select(&set); /* the command line has refused a bad FFTK_ISA */
    return signal_table[set][precision];
}
