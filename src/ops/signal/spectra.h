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
     * threads call it at once. */
    void (*apply)(const void *context, dtype type, void *a, void *b, size_t first, size_t count);
    const void *context;
    bool needs_double; /* otherwise the bins come in their own type */
} bin_rule;

/* The shapes must broadcast. The result is settled in `a`, and `b` is closed. If `b` is NULL or
 * `a` is lazy, the rule runs only as the result is read. */
bool spectrum_combine(stream *a, stream *b, const bin_rule *rule);

/* Gives the samples times 2^exponent. Each transformed axis keeps its range, which may wrap round.
 * The order is as for transform_stream. */
bool spectrum_invert(stream *bins, const padding *pad, const kept_range *kept, int exponent,
                     storage_order order);

#endif
