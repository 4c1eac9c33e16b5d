/* Transforming whole signals, combining their spectra, and transforming back. Each of these changes
 * a stream that nothing has read yet, and goes out of core where it must. */
#ifndef OPS_SIGNAL_SPECTRA_H
#define OPS_SIGNAL_SPECTRA_H

#include "data/stream.h"
#include "signal/convolution.h"

typedef struct {
    dtype type;             /* of the samples: a working type */
    size_t sizes[MAX_RANK]; /* of the transform along each axis; 0 leaves that axis alone */
    bool is_lazy; /* for many small transforms: they are made as they are read, and not settled */
} padding;

/* A length from `least` up that transforms quickly, and wastes little memory if it is long. */
size_t spectrum_good_size(size_t least);

/* Settles the spectrum of the samples over 2^exponent. Their shape must be known. */
bool spectrum_take(stream *samples, const padding *pad, int exponent, storage_order order);

typedef struct {
    /* Changes the bins of `a`, which start at element `first`. It may change those of `b`. Many
     * threads call it at once. For spectra_merge, `first` is instead the item that they are
     * of, where the items are in C order and the transformed axes come last. */
    void (*apply)(const void *context, dtype type, void *a, void *b, size_t first, size_t count);
    const void *context;
    bool needs_double; /* otherwise the bins come in their own type */
} bin_rule;

/* A rule: a·conj(b). */
void spectrum_cross(const void *context, dtype type, void *a, void *b, size_t first, size_t count);

/* The shapes must broadcast. The result is settled in `a`, and `b` is closed. If `b` is NULL or
 * `a` is lazy, the rule runs only as the result is read. */
bool spectrum_combine(stream *a, stream *b, const bin_rule *rule);

/* Gives the samples times 2^exponent. Each transformed axis keeps its range, which may wrap round.
 * The order is as for transform_stream. */
bool spectrum_invert(stream *bins, const padding *pad, const kept_range *kept, int exponent,
                     storage_order order);

/* The greatest magnitude among some bins, which it overwrites. It is infinite if one is a NaN. */
double spectrum_peak(dtype type, void *bins, size_t count);

/* All three steps, for a rule that treats all frequencies alike, and so may take the bins in any
 * order. An item is what one transform covers. */
typedef struct {
    dtype type;             /* of the samples: a working type */
    size_t least[MAX_RANK]; /* length of the padded operands along each axis; 0 leaves it alone */
    ptrdiff_t first[MAX_RANK]; /* of the results that are kept, which may lie before 0 */
    size_t count[MAX_RANK];
    int exponents[2], result_exponent; /* as for spectrum_take and spectrum_invert */
    bin_rule rule;
    bool is_lazy;        /* see padding */
    storage_order order; /* as for transform_stream */
} merger;

padding merger_padding(const merger *job);

/* The operands have one rank, and shapes that broadcast. A becomes the result, and B is closed. */
bool spectra_merge(stream *a, stream *b, const merger *job);

/* The same where B is its bins already, as spectrum_take gives them in A's order. */
bool spectra_merge_taken(stream *a, stream *bins, const merger *job);

#endif
