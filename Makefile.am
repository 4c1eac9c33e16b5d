# One Makefile for the whole tree. Each part adds to the lists below in its own fragment.
ACLOCAL_AMFLAGS = -I m4
AM_MAKEFLAGS = --no-print-directory
ARFLAGS = cr
AM_CPPFLAGS = -include config.h -I$(top_srcdir)/src
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes $(WERROR_CFLAGS)

bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
noinst_LTLIBRARIES =
dist_man_MANS =
BUILT_SOURCES =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = LICENSE bootstrap docs examples data

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = fftk.pc

include src/fft/vector.am
include src/fft/local.am
include src/fftw/local.am
include tests/local.am
include bench/local.am
include python/local.am

if TOOL
include src/tool.am
include man/local.am
include tests/fuzz/local.am
endif
