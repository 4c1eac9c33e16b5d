/* The arguments of any of FFTW's planners, brought to one form. */
#ifndef FFTW_REQUEST_H
#define FFTW_REQUEST_H

#include <stdbool.h>

#include "base/private.h"
#include "fft/fftk.h"
#include "fftw/fftw3.h"

/* Those of length 1 that change nothing are left out, so more would not fit any memory. */
enum { MOST_DIMENSIONS = 64 };

typedef enum { COMPLEX_TO_COMPLEX, REAL_TO_COMPLEX, COMPLEX_TO_REAL, REAL_TO_REAL } family;

/* The imaginary parts are NULL unless they have arrays of their own. */
typedef struct {
    void *in, *out, *in_imaginary, *out_imaginary;
} arrays;

/* What a planner is given, apart from lengths and strides. */
typedef struct {
    fftk_precision precision;
    family family;
    arrays at;
    int sign;
    const fftw_r2r_kind *kinds;
    bool is_split;
    bool is_fortran; /* kinds, and the lengths outside the guru form, are listed backwards */
    unsigned threads;
} call;

/* What is done along a dimension is an fftw_r2r_kind, or one of these. */
enum { ALONG_BATCH = -1, ALONG_FOURIER = -2, ALONG_HALVED = -3 };

typedef struct {
    size_t length;     /* of the real side, if it is halved */
    ptrdiff_t in, out; /* in reals */
    int role;
} dimension;

typedef struct {
    call call; /* its kinds have become the roles */
    bool is_refused, is_empty;
    size_t count;
    dimension dimensions[MOST_DIMENSIONS];
} request;

/* One side of the advanced form. */
typedef struct {
    const int *embed;
    int stride, distance;
} embedding;

/* The guru form's dimensions. Only one of the three ways to list them is used. */
typedef struct {
    int rank;
    const fftw_iodim *narrow;
    const fftw_iodim64 *wide;
    const int *n, *is, *os;
} dimension_list;

void request_advanced(request *made, const call *given, int rank, const int *n, int howmany,
                      embedding in, embedding out) PRIVATE(request_advanced);
void request_guru(request *made, const call *given, dimension_list transform, dimension_list batch)
    PRIVATE(request_guru);

static inline bool reads_complex(family of) {
    return of == COMPLEX_TO_COMPLEX || of == COMPLEX_TO_REAL;
}

static inline bool writes_complex(family of) {
    return of == COMPLEX_TO_COMPLEX || of == REAL_TO_COMPLEX;
}

static inline bool is_halved(family of) {
    return reads_complex(of) != writes_complex(of);
}

static inline bool is_half_complex(int role) {
    return role >= FFTW_R2HC && role <= FFTW_DHT;
}

/* By so many bytes on each side. */
static inline arrays arrays_moved(const arrays *at, ptrdiff_t in, ptrdiff_t out) {
    return (arrays){(char *)at->in + in, (char *)at->out + out,
                    at->in_imaginary != NULL ? (char *)at->in_imaginary + in : NULL,
                    at->out_imaginary != NULL ? (char *)at->out_imaginary + out : NULL};
}

static inline bool is_in_place(const arrays *at) {
    return at->in == at->out ||
           (at->in_imaginary != NULL &&
            (at->in_imaginary == at->out || at->in_imaginary == at->out_imaginary)) ||
           (at->out_imaginary != NULL && at->out_imaginary == at->in);
}

static inline size_t stride_size(ptrdiff_t stride) {
    return stride < 0 ? -(size_t)stride : (size_t)stride;
}

#endif
