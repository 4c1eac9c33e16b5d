/* The public functions in single precision. */
#define API(name) fftwf_##name
#define PRECISION FFTK_SINGLE
#define LIBRARY "libfftw3f"
/* For where no FFTW can be asked. The checksum is that of Debian's build for x86-64. */
#define EMPTY_WISDOM "(fftw-3.3.10 fftwf_wisdom #x9e7d4dee #xdb14fed1 #x34bf76a4 #xeb6e8fdf\n)\n"
#define SYSTEM_WISDOM "/etc/fftw/wisdomf"
typedef float real;

#include "fftw/api/housekeeping.h"
#include "fftw/api/planners.h"
#include "fftw/api/plans.h"
#include "fftw/api/wisdom.h"

/* Fortran compilers add one underscore to a name, or two. */
#define FORTRAN_NAME(name) sfftw_##name##_
#include "fftw/api/fortran.h"
#undef FORTRAN_NAME
#define FORTRAN_NAME(name) sfftw_##name##__
#include "fftw/api/fortran.h"
