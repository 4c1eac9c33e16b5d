/* libfftk: Fourier, cosine and sine transforms of any length and rank. See libfftk(3).
 *
 * Complex data is interleaved, and buffers need only their element's alignment. The library never
 * prints or exits, and needs no set-up call. */
#ifndef FFTK_H
#define FFTK_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { FFTK_OK, FFTK_INVALID_ARGUMENT, FFTK_TOO_LARGE, FFTK_NO_MEMORY } fftk_status;
typedef struct fftk_plan fftk_plan;
/* The cosine and sine kinds are SciPy's dctn and dstn, or with FFTK_INVERSE its idctn and idstn. */
typedef enum {
    FFTK_C2C,
    FFTK_R2C,
    FFTK_C2R,
    FFTK_DCT1,
    FFTK_DCT2,
    FFTK_DCT3,
    FFTK_DCT4,
    FFTK_DST1,
    FFTK_DST2,
    FFTK_DST3,
    FFTK_DST4
} fftk_kind;
typedef enum { FFTK_SINGLE, FFTK_DOUBLE } fftk_precision;
typedef enum { FFTK_FORWARD, FFTK_INVERSE } fftk_direction;
typedef enum { FFTK_NORM_BACKWARD, FFTK_NORM_ORTHO, FFTK_NORM_FORWARD } fftk_norm;

typedef struct {
    fftk_kind kind;
    fftk_precision precision;
    fftk_direction direction; /* R2C forward is rfft, inverse ihfft; C2R inverse irfft, else hfft */
    fftk_norm norm;
    size_t rank;
    const size_t *shape; /* C order; the real side's shape for R2C and C2R */
    size_t axis_count;
    const size_t *axes; /* NULL: all, whatever axis_count is. The last one listed is halved */
    unsigned threads;   /* 0 or 1: the calling thread alone */
    /* For each axis, in that side's elements, and of any sign. NULL: dense C order */
    const ptrdiff_t *in_strides, *out_strides;
    size_t reserved[6]; /* zero; room for later fields */
} fftk_spec;

/* The plan keeps no pointer into the spec. On failure *plan is NULL. */
fftk_status fftk_plan_create(const fftk_spec *spec, fftk_plan **plan);

/* The bytes that fftk_execute needs in `work`. */
size_t fftk_work_size(const fftk_plan *plan);

/* `in` and `out` point at element 0 of every axis. `in` is never changed unless in == out, which
 * needs the same strides on both sides; or for R2C and C2R, real rows that are padded to the length
 * of the complex ones. With `work` given, a one-thread plan allocates nothing; NULL makes the call
 * allocate. Many threads may run one plan at once, each with its own `work`. */
fftk_status fftk_execute(const fftk_plan *plan, const void *in, void *out, void *work);

void fftk_plan_destroy(fftk_plan *plan);
const char *fftk_strerror(fftk_status status);

/* Makes whole spectra, in place, of the dense rows of length / 2 + 1 bins that R2C has left at the
 * start of `bins`. Bin length - k becomes the conjugate of bin k. */
fftk_status fftk_mirror(fftk_precision precision, size_t rows, size_t length, void *bins);

/* Transforms between modes and values at any points. Along an axis of N modes, k runs from
 * -floor(N/2) upward. */
typedef struct fftk_nufft_plan fftk_nufft_plan;
/* A period is 2 pi radians, 1 cycle, or as many bins as the axis has modes. */
typedef enum { FFTK_RADIANS, FFTK_CYCLES, FFTK_BINS } fftk_point_unit;

/* The least tolerance in each precision. */
#define FFTK_NUFFT_LEAST_SINGLE 1e-6
#define FFTK_NUFFT_LEAST_DOUBLE 1e-13

typedef struct {
    fftk_precision precision; /* of the modes and the values, which are complex */
    unsigned threads;         /* 0 or 1: the calling thread alone */
    size_t rank;              /* 1 to 3 */
    const size_t *shape;      /* of the modes, in C order */
    size_t point_count;
    const void *points; /* `rank` rows of `point_count` finite coordinates */
    fftk_precision point_precision;
    fftk_point_unit point_unit;
    double tolerance;   /* of the relative error; 0: 1e-5 in single precision, 1e-12 in double */
    size_t reserved[6]; /* zero; room for later fields */
} fftk_nufft_spec;

/* The plan reads `points` whenever it runs: they must stay as they are until it is destroyed. On
 * failure *plan is NULL. */
fftk_status fftk_nufft_create(const fftk_nufft_spec *spec, fftk_nufft_plan **plan);
size_t fftk_nufft_work_size(const fftk_nufft_plan *plan);

/* values[j] = sum of modes[k] exp(-i k.x[j]). `work` is as for fftk_execute. */
fftk_status fftk_nufft_forward(const fftk_nufft_plan *plan, const void *modes, void *values,
                               void *work);
/* modes[k] = sum of values[j] exp(+i k.x[j]) */
fftk_status fftk_nufft_adjoint(const fftk_nufft_plan *plan, const void *values, void *modes,
                               void *work);
void fftk_nufft_destroy(fftk_nufft_plan *plan);

#ifdef __cplusplus
}
#endif

#endif
