/* A user of the installed library, in the common subset of C and C++. */
#include <fftk.h>
#include <string.h>

int main(void) {
    const size_t shape[] = {4};
    const double signal[] = {1, 2, 3, 4};
    const double expected[] = {10, 0, -2, 2, -2, 0};
    double spectrum[6] = {0};
    fftk_spec spec;
    memset(&spec, 0, sizeof spec);
    spec.kind = FFTK_R2C;
    spec.precision = FFTK_DOUBLE;
    spec.rank = 1;
    spec.shape = shape;
    fftk_plan *plan = NULL;
    if (fftk_plan_create(&spec, &plan) != FFTK_OK) {
        return 1;
    }
    int failed = fftk_execute(plan, signal, spectrum, NULL) != FFTK_OK;
    fftk_plan_destroy(plan);
    for (size_t i = 0; i < 6; i++) {
        const double error = spectrum[i] - expected[i];
        failed |= !(error * error < 1e-28);
    }
    return failed;
}
