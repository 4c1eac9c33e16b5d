/* What sources do with FFTW's header. CI compiles this with that header and with ours, in old and
 * new dialects of C and C++. */
#include <complex.h>
#ifndef KEEP_I
#undef I
#endif

/* A program's macros may have any name that FFTW's header does not use. */
#define count 1
#define bytes 2
#define threads 3
#include <fftw3.h>

double real_part(fftw_complex *value) {
#if defined(I) && defined(complex)
    return creal(*value);
#else
    return (*value)[0];
#endif
}

fftwl_plan plan_long(fftwl_complex *data, const fftw_iodim *dims) {
    return fftwl_plan_guru_dft(1, dims, 0, dims, data, data, FFTW_FORWARD,
                               FFTW_NO_BUFFERING | FFTW_ALLOW_PRUNING);
}

#if defined(__x86_64__) && !defined(__clang__)
fftwq_plan plan_quad(__float128 *in, fftwq_complex *out) {
    return fftwq_plan_dft_r2c_1d(8, in, out, FFTW_ESTIMATE);
}
#endif

FFTW_EXTERN void FFTW_CDECL takes(struct fftw_plan_s *, fftwf_iodim64, fftwf_r2r_kind);

void gives(FFTW_MANGLE_DOUBLE(plan) plan, fftw_iodim64 dim, enum fftw_r2r_kind_do_not_use_me kind) {
    takes(plan, dim, kind);
}
