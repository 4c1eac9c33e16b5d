/* The public functions in double precision. */
#define API(name) fftw_##name
#define PRECISION FFTK_DOUBLE
#define LIBRARY "libfftw3"
/* For where no FFTW can be asked. The checksum is that of Debian's build for x86-64. */
#define EMPTY_WISDOM "(fftw-3.3.10 fftw_wisdom #x458a31c8 #x92381c4c #x4f974889 #xcd46f97e\n)\n"
#define SYSTEM_WISDOM "/etc/fftw/wisdom"
typedef double real;

#include "fftw/api/housekeeping.h"
#include "fftw/api/planners.h"
#include "fftw/api/plans.h"
#include "fftw/api/wisdom.h"

/* Fortran compilers add one underscore to a name, or two. */
#define FORTRAN_NAME(name) dfftw_##name##_
#include "fftw/api/fortran.h"
#undef FORTRAN_NAME
#define FORTRAN_NAME(name) dfftw_##name##__
#include "fftw/api/fortran.h"
