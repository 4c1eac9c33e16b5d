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

#ifdef __cplusplus
}
#endif

#endif
