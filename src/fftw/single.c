/* The public functions in single precision. */
#define API(name) fftwf_##name
#define PRECISION FFTK_SINGLE
#define EMPTY_WISDOM "(fftw-3.3.10 fftwf_wisdom\n)\n"
#define SYSTEM_WISDOM "/etc/fftw/wisdomf"
typedef float real;

#include "fftw/api/housekeeping.h"
#include "fftw/api/planners.h"
#include "fftw/api/plans.h"

/* Fortran compilers add one underscore to a name, or two. */
#define FORTRAN_NAME(name) sfftw_##name##_
#include "fftw/api/fortran.h"
#undef FORTRAN_NAME
#define FORTRAN_NAME(name) sfftw_##name##__
#include "fftw/api/fortran.h"
