/* A batch of non-uniform transforms at the same points, as a stream that holds one item. */
#ifndef OPS_TRANSFORM_NONUNIFORM_H
#define OPS_TRANSFORM_NONUNIFORM_H

#include "data/stream.h"

typedef enum { NONUNIFORM_FORWARD, NONUNIFORM_ADJOINT, NONUNIFORM_INVERSE } nonuniform_kind;

typedef struct {
    nonuniform_kind kind;
    fftk_nufft_spec spec;     /* all but the points themselves and their precision */
    fftk_precision precision; /* of the result; the spec's may be wider */
    size_t iterations;
    bool warns_of_residual;
} nonuniform_request;

/* Makes `self` the result, of the same batch, and reads all the points. Both know their shapes,
 * which suit the request. */
bool stream_nonuniform(stream *self, stream *points, const nonuniform_request *request);

#endif
