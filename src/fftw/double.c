/* The public functions in double precision. */
#define API(name) fftw_##name
#define PRECISION FFTK_DOUBLE
#define EMPTY_WISDOM "(fftw-3.3.10 fftw_wisdom\n)\n"
#define SYSTEM_WISDOM "/etc/fftw/wisdom"
typedef double real;

#include "fftw/api/housekeeping.h"
#include "fftw/api/planners.h"
#include "fftw/api/plans.h"

/* Fortran compilers add one underscore to a name, or two. */
#define FORTRAN_NAME(name) dfftw_##name##_
#include "fftw/api/fortran.h"
#undef FORTRAN_NAME
#define FORTRAN_NAME(name) dfftw_##name##__
#include "fftw/api/fortran.h"
