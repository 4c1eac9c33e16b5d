/* Removing axes from a stream that nothing has read yet. The labels are left to the caller. */
#ifndef OPS_TENSOR_REDUCTION_H
#define OPS_TENSOR_REDUCTION_H

#include "data/stream.h"

typedef enum {
    REDUCE_SUM,
    REDUCE_MEAN,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_PEAK,
    REDUCE_RMS,
    REDUCE_RSS,
    REDUCE_STD,
    REDUCE_MEDIAN,
} reduction;

typedef struct {
    reduction kind;
    bool removed[MAX_RANK];
    fftk_precision precision; /* of the result; the work is in double */
} reduction_request;

/* The shape without the removed axes. *count is the elements that make one of its own. A kind that
 * has no value for none is refused. */
bool reduction_layout(const stream *input, const reduction_request *asked, layout *result,
                      double *count);

/* For the kinds up to REDUCE_RSS, which combine the elements in pairs. */
bool reduce_by_folding(stream *input, const reduction_request *asked);

bool reduce_to_median(stream *input, const reduction_request *asked);

#endif
