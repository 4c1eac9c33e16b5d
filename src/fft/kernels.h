/* What the planner may ask of an instruction set: one constant table for each build.
 *
 * An element is a vector of real parts and a vector of imaginary parts, so a pass over elements
 * does as many transforms as a vector has lanes. Every butterfly is a forward one: an inverse
 * transform feeds it its inputs in the order 0, r − 1 … 1 and has conjugate twiddles. */
#ifndef FFT_KERNELS_H
#define FFT_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_FIXED_RADIX = 32,
    MAX_ODD_RADIX = 401,
    /* The outputs that it sums at once: they fill the registers, and hide the latency. */
    ODD_OUTPUTS = 3,
    /* The most terms that a direct butterfly adds in a row. */
    SHORT_SUM = 14,
    MAX_LANES = 16,
    TILE_SHAPES = 25,
    SMALLEST_CHIRP_HEAD = 8
};

/* In each of `blocks` blocks of radix·span elements, the first `count` butterflies, in place.
 * Each has radix − 1 scalar twiddles. */
typedef void pass_kernel(void *data, const void *twiddles, size_t span, size_t count,
                         size_t blocks);

/* The same for any odd radix. `twiddles` may be NULL. For each ODD_OUTPUTS outputs from 0 and each
 * term from 1, `roots` has their cosines and then their sines. `scratch` holds radix − 1 elements.
 */
typedef void odd_kernel(void *data, const void *twiddles, size_t span, size_t count, size_t blocks,
                        size_t radix, const void *roots, void *scratch);

/* The middle of a convolution: butterfly, product with the spectrum, and butterfly of the product
 * with its parts swapped. The spectrum has an element for each, or a scalar for all lanes. */
typedef void filter_kernel(void *data, const void *spectrum, size_t span, size_t blocks);

/* Adjacent columns of a matrix of interleaved numbers, which become arrays of elements. The last
 * vector overlaps the one before it, and if there is only one, its halves may overlap. */
typedef struct {
    size_t columns;  /* at least half a vector */
    size_t row_step; /* in complex numbers */
    size_t pitch;    /* elements from one array to the next */
    size_t ahead;    /* the columns from here to a strip to prefetch, or 0 */
} strip;

/* The first pass over a strip of radix·count rows. Row n goes to element places[n]. */
typedef void gather_kernel(const void *in, void *data, const strip *shape, const uint32_t *places,
                           size_t count, bool inverse);

/* The last pass, or `count` butterflies of it, into a strip. */
typedef void scatter_kernel(const void *data, void *out, const strip *shape, const void *twiddles,
                            size_t span, size_t count);

/* The first pass of one transform, seen as a matrix of `radix` rows: a butterfly down each column,
 * whose results become the lanes of one element, or of several if the radix is above the lanes. */
typedef struct {
    size_t columns; /* at least half a vector */
    bool inverse;
    bool is_far;            /* the signal is too long for the middle cache */
    bool bypasses_cache;    /* and too long for any */
    const uint32_t *places; /* of each column's first element */
    size_t pitch;           /* from there to its next */
    /* Column c has the twiddles fine[c], or if there are coarse ones,
     * coarse[h]·(1 + fine[c − h·2^shift]), with one h for a whole vector of columns. */
    const void *fine, *coarse;
    unsigned shift;
} head_tables;

/* The item after this one, for a kernel to prefetch; or both NULL. */
typedef struct {
    const void *in, *out;
} upcoming;

typedef void head_kernel(const head_tables *head, const void *in, void *data, size_t first,
                         size_t end, upcoming next);

/* Between the transform of a real signal and that of its samples taken in pairs. With a = in[k],
 * b = conj(in[half − k]) and d = factors[k]·(a − b), out[k] is b + d and conj(out[half − k]) is
 * a − d; or, if crossed, the other way round. Crossing keeps the factors small, and so their
 * rounding error. */
typedef struct {
    const void *factors;
    size_t half;
    bool crossed, is_to_real;
} recombination;

/* Whole transforms of `count` adjacent rows. Real ones need the factors of a recombination that is
 * not crossed. */
typedef void rows_kernel(const void *in, void *out, size_t count, bool inverse, double scale,
                         const void *factors);

typedef struct {
    rows_kernel *from_real, *to_real;
} real_rows_kernels;

/* `count` whole transforms. For each vector of columns and each row, `twiddles` has an element
 * whose halves hold (re, re) and (−im, im) for each column. */
typedef void tile_kernel(const void *in, void *out, size_t count, const void *twiddles);

typedef struct {
    size_t rows, columns; /* no rows if the shape does not suit the vectors */
    tile_kernel *forward, *inverse;
} tile_kernels;

/* `count` of the same in two or three calls, each by its radix. `transposed` has a vector for each
 * vector of rows and each column. The columns are `groups` runs of the last radix; if there are
 * several, the middle pass goes across them in place, with groups − 1 scalar twiddles for each
 * place in a run.
 */
typedef struct {
    size_t rows, columns, groups;
    bool inverse;
    const void *twiddles, *middle_twiddles;
} tile_tables;

typedef struct {
    void (*first)(const tile_tables *tile, const void *in, void *transposed, size_t count,
                  upcoming next);
    void (*middle)(const tile_tables *tile, void *transposed, size_t count, size_t span);
    void (*last)(const tile_tables *tile, const void *transposed, void *out, size_t count);
} tile_pass_kernels;

/* A signal at one of Bluestein's edges. Its values have the places from `offset` on, and a chirp
 * that can be read for a vector beyond them: in the first half of the places if they are complex,
 * and in the first three quarters if they are real. Real ones start at 0, and need twiddles of two
 * levels. */
typedef struct {
    const void *chirp;
    size_t length, offset;
    bool is_real;
    double addend; /* for real results */
} chirp_edge;

/* The head of in·chirp padded with zeros, and the way back to out. The elements are in natural
 * order. */
typedef void chirp_kernel(const head_tables *head, const chirp_edge *edge, const void *in,
                          void *out, size_t first, size_t end);

/* Up to one signal for each lane. */
typedef struct {
    size_t signals;
    size_t signal_step, value_step, part_step; /* in reals */
    size_t values;
    size_t ahead; /* the reals from here to the next rows, to prefetch them; or 0 */
    bool is_real; /* a real value is an element whose imaginary part is 0 */
} bundle;

typedef struct {
    pass_kernel *leaf; /* ignores the twiddles, which are all 1 */
    pass_kernel *in_time;
    gather_kernel *gather;
} inner_kernels;

typedef struct {
    scatter_kernel *leaf, *in_time;
} outer_kernels;

typedef struct {
    pass_kernel *in_frequency;
    filter_kernel *filter, *filter_all_lanes;
} convolution_kernels;

typedef struct {
    size_t lanes, real_bytes;
    const uint8_t *lane_column; /* the column of a strip's vector that each lane holds */

    /* By radix; NULL where there is none. */
    const inner_kernels *inner;
    const outer_kernels *outer;
    const convolution_kernels *convolution;
    head_kernel *const *head;
    rows_kernel *const *short_rows;
    const real_rows_kernels *real_rows; /* by half the length */
    const tile_pass_kernels *tile_passes;

    const tile_kernels *tiles; /* TILE_SHAPES of them */
    odd_kernel *odd;
    chirp_kernel *chirp_head, *chirp_tail;

    /* Value n of each signal to or from element places[n], or n if `places` is NULL. */
    void (*load_bundle)(const void *in, void *data, const bundle *shape, const uint32_t *places);
    void (*store_bundle)(const void *data, void *out, const bundle *shape, double scale);

    /* to[i·to_step] = from[i·from_step]·factors[i], for scalar complex factors or NULL, and with
     * the parts of `from` swapped if asked. */
    void (*multiply)(void *to, size_t to_step, const void *from, size_t from_step,
                     const void *factors, size_t count, bool swap);
    /* The same in place for one signal of interleaved numbers. */
    void (*multiply_signal)(void *data, const void *factors, size_t count);
    void (*scale)(void *data, size_t count, double factor);

    /* Element k of an array that came from a whole vector of columns, times coarse[k / 2^shift]·(1
     * + fine[k mod 2^shift]), becomes value k of as many rows. */
    void (*twiddle_and_transpose)(const void *data, void *out, size_t length, const void *coarse,
                                  const void *fine, unsigned shift);

    /* For k from `first` + 1 to `end`, which is at most half / 2, and for both ends if `first` is
     * 0. The second form does it all on elements, and puts out[k] at places[k] if there are places.
     */
    void (*recombine)(const void *in, void *out, const recombination *with, size_t first,
                      size_t end, upcoming next);
    void (*recombine_lanes)(const void *in, void *out, const recombination *with,
                            const uint32_t *places);

    /* For a real signal of odd length: from its samples to complex numbers and back; from its
     * transform to the mean of each lower bin and its conjugate twin; and from the lower bins to
     * all. The last two work on elements too; then bin k unfolds to places[k]. */
    void (*widen)(const void *in, void *out, size_t count);
    void (*narrow)(const void *in, void *out, size_t count);
    void (*fold)(const void *in, void *out, size_t length);
    void (*unfold)(const void *in, void *out, size_t length);
    void (*fold_lanes)(void *data, size_t length);
    void (*unfold_lanes)(const void *in, void *out, size_t length, const uint32_t *places);

    /* One short transform as a product with the matrix from matrix.c. `scratch` holds
     * 8·matrix_room(length) reals. */
    void (*matrix)(const void *in, void *out, const void *table, size_t length, void *scratch);

    rows_kernel *const *lone_row; /* by radix, as short_rows but for too few to fill a vector */
} kernel_table;

/* Half of the outputs, with room for whole vectors and for output 0 to come again at the end. */
static inline size_t matrix_room(size_t length) {
    return (length / 2 / MAX_LANES + 2) * MAX_LANES;
}

#endif
