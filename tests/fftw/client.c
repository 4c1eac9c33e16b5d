/* A program as FFTW's users write one, in C or C++. CI links it to the installed stand-in. */
#ifndef __cplusplus
#include <complex.h>
#endif
#include <fftw3.h>
#include <string.h>

int main(void) {
    double in[4] = {1, 2, 3, 4};
    fftw_complex *out = fftw_alloc_complex(3);
    fftw_plan plan = out != NULL ? fftw_plan_dft_r2c_1d(4, in, out, FFTW_ESTIMATE) : NULL;
    if (plan == NULL) {
        return 1;
    }
    fftw_execute(plan);
#ifdef __cplusplus
    const int is_right = out[1][0] == -2 && out[1][1] == 2;
#else
    const int is_right = out[1] == -2 + 2 * I;
#endif
    fftw_destroy_plan(plan);
    fftw_free(out);
    return is_right && strstr(fftw_version, "fftk") != NULL ? 0 : 1;
}
