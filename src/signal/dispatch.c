#include "tensor/dispatch.h"
#include "signal/kernels.h"
#include "signal/prediction_kernels.h"
#include "signal/waveform_kernels.h"
#include "signal/whole_kernels.h"

ISA_TABLES(signal_kernels, signal_table);
ISA_TABLES(prediction_kernels, prediction_table);
ISA_TABLES(waveform_kernels, waveform_table);
ISA_TABLES(whole_kernels, whole_table);

const signal_kernels *signal_kernels_for(fftk_precision precision) {
    return signal_table[isa_in_use()][precision];
}

const prediction_kernels *prediction_kernels_in_use(void) {
    return prediction_table[isa_in_use()][FFTK_DOUBLE];
}

const waveform_kernels *waveform_kernels_in_use(void) {
    return waveform_table[isa_in_use()][FFTK_DOUBLE];
}

const whole_kernels *whole_kernels_for(fftk_precision precision) {
    return whole_table[isa_in_use()][precision];
}
