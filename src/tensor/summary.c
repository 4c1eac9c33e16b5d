#include "tensor/summary.h"

#include <math.h>

#include "fft/fftk.h"
#include "tensor/dispatch.h"
#include "tensor/summary_kernels.h"

ISA_TABLES(summary_kernels, summarisers);

summary summarise(const double *values, size_t count) {
    return summarisers[isa_in_use()][FFTK_DOUBLE]->summarise(values, count);
}

void summary_merge(summary *into, const summary *more) {
    into->non_finite += more->non_finite;
    if (more->finite == 0) {
        return;
    }
    const bool is_first = into->finite == 0;
    const double total = (double)(into->finite + more->finite);
    into->least = is_first ? more->least : fmin(into->least, more->least);
    into->greatest = is_first ? more->greatest : fmax(into->greatest, more->greatest);
    into->rms = hypot(into->rms * sqrt((double)into->finite / total),
                      more->rms * sqrt((double)more->finite / total));
    into->finite += more->finite;
}
