AC_PREREQ([2.69])
AC_INIT([fftk], [0.2.0])
AC_CONFIG_SRCDIR([src/fft/fftk.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

# Autoconf's own default adds -g, which makes the build much slower and the program much larger.
: ${CFLAGS=-O2}

AC_CANONICAL_HOST
AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_PREREQ([2.4.6])
LT_INIT([pic-only disable-static])
# The libtool script runs for each of the engine's objects, and dash starts it in half the time.
AC_PATH_PROG([DASH], [dash])
AS_IF([test -n "$DASH"], [LIBTOOL='$(DASH) $(top_builddir)/libtool'])
PKG_PROG_PKG_CONFIG

AC_SEARCH_LIBS([cos], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])
AC_CHECK_FUNCS([fallocate madvise sched_getaffinity])

# LIBRARY_PATH(PREFIX, name, MODULE): libname, which the tool loads when a file needs it.
# PREFIX_FLAGS gives its path, under the name that a linked program would ask for.
AC_DEFUN([LIBRARY_PATH], [
    directory=m4_ifval([$3], [`$PKG_CONFIG --variable=libdir "$3"`])
    m4_ifval([$3], [: ${directory:=`$PKG_CONFIG --libs-only-L "$3" | sed 's/^ *-L//; s/ .*//'`}])
    : ${directory:=`dirname "$($CC -print-file-name=lib$2.so)"`}
    AS_CASE([$directory], [.], [directory=/usr/local/lib],
        [*/../*], [directory=`cd "$directory" && pwd -P`])
    AS_CASE([$host_os], [darwin*], [soname=lib$2.dylib],
        [soname=`$OBJDUMP -p "$directory/lib$2.so" 2>/dev/null | sed -n 's/^ *SONAME *//p'`])
    $1_FLAGS="$$1_CFLAGS -D$1_PATH='\"$directory/${soname:-lib$2.so}\"'"
    AC_SUBST([$1_FLAGS])
])

# OPTIONAL_LIBRARY(PREFIX, name, MODULE, FORMATS): such a library, if it is there.
# A library that pkg-config does not know has no MODULE, and a HEADER as a fifth argument.
AC_DEFUN([OPTIONAL_LIBRARY], [
    AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [leave out lib$2, and so $4])])
    AS_IF([test "$enable_tool" != yes], [with_$2=no])
    AS_IF([test "$with_$2" != no], [
        m4_ifval([$3], [PKG_CHECK_MODULES([$1], [$3], [found=yes], [found=no])],
            [AC_CHECK_HEADER([$5], [found=yes], [found=no])])
        AS_IF([test $found = no], [
            AS_IF([test "$with_$2" = yes], [AC_MSG_ERROR([--with-$2 needs $3$5])])
            AC_MSG_WARN([$3$5 was not found, so fftk will refuse $4])])
        with_$2=$found])
    AS_IF([test "$with_$2" = yes], [LIBRARY_PATH([$1], [$2], [$3])])
    AM_CONDITIONAL([WITH_$1], [test "$with_$2" = yes])
])

AC_ARG_ENABLE([tool],
    [AS_HELP_STRING([--disable-tool], [build libfftk alone, which needs no other library])],
    [], [enable_tool=yes])
AS_IF([test "$enable_tool" = yes], [
    PKG_CHECK_MODULES([SNDFILE], [sndfile >= 1.0.28])
    LIBRARY_PATH([SNDFILE], [sndfile], [sndfile])
    PKG_CHECK_MODULES([MPG123], [libmpg123])
    LIBRARY_PATH([MPG123], [mpg123], [libmpg123])
    PKG_CHECK_MODULES([CJSON], [libcjson])
    PKG_CHECK_MODULES([CAIRO], [cairo >= 1.16 cairo-pdf])
    PKG_CHECK_VAR([CAIRO_LIBDIR], [cairo], [libdir],
        [AC_DEFINE_UNQUOTED([CAIRO_LIBDIR], ["$CAIRO_LIBDIR"], [Where cairo is loaded from.])])
    PKG_CHECK_MODULES([PNG], [libpng zlib])
])
OPTIONAL_LIBRARY([TIFF], [tiff], [libtiff-4 >= 4.5], [TIFF files])
OPTIONAL_LIBRARY([JPEG], [jpeg], [libjpeg], [JPEG files])
OPTIONAL_LIBRARY([ZIP], [zip], [libzip >= 1.0], [.npz and .xlsx files])
OPTIONAL_LIBRARY([EXPAT], [expat], [expat >= 2.0], [.xlsx files])
OPTIONAL_LIBRARY([ARCHIVE], [archive], [libarchive >= 3.3.3], [xz, Zstandard and bzip2 files])
OPTIONAL_LIBRARY([MATIO], [matio], [matio >= 1.5.17], [MATLAB files])
OPTIONAL_LIBRARY([NETCDF], [netcdf], [netcdf >= 4.4], [NetCDF files])
OPTIONAL_LIBRARY([HDF5], [hdf5], [hdf5 >= 1.10], [HDF5, NetCDF-4 and MATLAB 7.3 files])
OPTIONAL_LIBRARY([CFITSIO], [cfitsio], [cfitsio >= 3.47], [FITS files])
OPTIONAL_LIBRARY([EDF], [edf], [], [EDF and BDF files], [edflib.h])
AM_CONDITIONAL([TOOL], [test "$enable_tool" = yes])

# Only fftk-mpi needs MPI. MPI_CFLAGS and MPI_LIBS name one that pkg-config does not know.
AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [leave out fftk-mpi])])
have_mpi=no
AS_IF([test "$enable_tool" = yes && test "$with_mpi" != no], [
    for mpi_module in mpi-c ompi-c mpich; do
        PKG_CHECK_EXISTS([$mpi_module], [break])
    done
    PKG_CHECK_MODULES([MPI], [$mpi_module], [have_mpi=yes], [have_mpi=no])])
AS_IF([test "$with_mpi" = yes && test "$have_mpi" = no],
    [AC_MSG_ERROR([--with-mpi needs MPI; set MPI_CFLAGS and MPI_LIBS])])
AM_CONDITIONAL([WITH_MPI], [test "$have_mpi" = yes])

PKG_CHECK_MODULES([CHECK], [check >= 0.13], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

# The Python module is plain files, so Python is asked only where they go, and may be missing.
AC_ARG_VAR([PYTHON], [the Python for which to install the module])
AC_ARG_WITH([pythondir],
    [AS_HELP_STRING([--with-pythondir=DIR], [install the Python module in DIR; "no" leaves it out])],
    [], [with_pythondir=yes])
AS_IF([test "$with_pythondir" = yes], [
    AS_IF([test "$prefix" = NONE], [python_prefix=$ac_default_prefix], [python_prefix=$prefix])
    with_pythondir=`"${PYTHON:-python3}" "$srcdir/python/site_directory.py" "$python_prefix" 2>/dev/null`
    with_pythondir='${prefix}'/${with_pythondir:-lib/python3/site-packages}])
AC_SUBST([pythondir], [$with_pythondir])
AM_CONDITIONAL([PYTHON_MODULE], [test "$with_pythondir" != no && test "$enable_shared" = yes])

AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])],
    [AS_IF([test "$enableval" = yes], [WERROR_CFLAGS=-Werror])])
AC_SUBST([WERROR_CFLAGS])

# These passes of GCC take a seventh of the time to compile the engine's kernels, and find nothing
# to improve there. Clang does not know the options.
IDLE_PASSES_OFF="-fno-ipa-icf -fno-ipa-modref -fno-tree-bit-ccp -fno-tree-pta -fno-tree-vrp"
AC_MSG_CHECKING([whether $CC can skip idle passes])
users_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -Werror $IDLE_PASSES_OFF"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[extern int anything;]])],
    [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no]); IDLE_PASSES_OFF=])
CFLAGS=$users_CFLAGS
AC_SUBST([IDLE_PASSES_OFF])

AC_ARG_ENABLE([avx512],
    [AS_HELP_STRING([--disable-avx512], [leave out the 512-bit kernels, for a quicker build])])
AS_IF([test "$enable_avx512" = no],
    [AC_DEFINE([WITHOUT_AVX512], [1], [The 512-bit kernels are left out.])])
AM_CONDITIONAL([AVX512], [test "$host_cpu" = x86_64 && test "$enable_avx512" != no])

AC_ARG_ENABLE([emulated-avx512],
    [AS_HELP_STRING([--enable-emulated-avx512],
        [for testing: compile the 512-bit kernels to AVX2 instructions])])
AS_IF([test "$enable_emulated_avx512" = yes], [
    AVX512_CFLAGS="-mavx2 -mfma -mf16c -Wno-psabi -DCOMPACT_KERNELS"
    ISA_CPPFLAGS=-DEMULATED_AVX512
], [
    AVX512_CFLAGS="-mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma -mf16c"
])
AC_SUBST([AVX512_CFLAGS])
AC_SUBST([ISA_CPPFLAGS])
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([AARCH64], [test "$host_cpu" = aarch64])

AC_CONFIG_FILES([Makefile fftk.pc])
AC_OUTPUT
