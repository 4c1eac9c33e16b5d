/* A library with FFTW's interface, loaded at run time so that building needs none. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "case.h"

typedef struct {
    const char *name;
    void *library;      /* NULL if it is absent */
    const char *prefix; /* of its symbols in this precision */
    const char *wisdom; /* the file that keeps its plans, or NULL */
} peer;

typedef struct {
    void *plan; /* NULL if there is none */
    void (*execute)(void *plan);
    void (*destroy)(void *plan);
} peer_plan;

/* Each prints a notice if the library is absent. FFTW_WIDE may give the prefix that build-fftw.sh
 * was given, and MKL_LIBRARY MKL's path. Open the packaged FFTW before the wide one, which has the
 * same name and would be taken for it. */
peer peer_open_fftw(fftk_precision precision);
peer peer_open_wide_fftw(fftk_precision precision);
peer peer_open_mkl(fftk_precision precision);

/* With FFTW_MEASURE, which overwrites both buffers. Like fftk, the plan keeps its input if it can:
 * FFTW cannot in a real inverse transform of several axes. */
peer_plan peer_prepare(const peer *with, const bench_case *which, void *in, void *out);

#endif
