/* The libFuzzer target of an input format. The build names its trial. */
#include <stdlib.h>

#include "input_trial.h"

#ifndef TRIAL
#define TRIAL trial_text
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!TRIAL(data, size)) {
        abort();
    }
    return 0;
}
