/* The Fourier, cosine and sine transforms, their gradients and the shifts, for tensors of any size.
 */
#ifndef OPS_TRANSFORM_TRANSFORM_H
#define OPS_TRANSFORM_TRANSFORM_H

#include "data/axes.h"
#include "data/sink.h"
#include "ops/old/deliver.h"

typedef struct {
    const char *name; /* of the command, for messages */
    fftk_kind kind;
    fftk_direction direction;
    fftk_norm norm;
    fftk_precision precision;
    size_t axes_taken; /* exactly this many, or 0 for any number */
    axis_choice axes;
    size_t ndim; /* 0 if not given */
    size_t size_count;
    const size_t *sizes; /* LENGTH_UNKNOWN is the default length */
    bool shift, centered;
    const char *like_name; /* NULL, or the file whose length a real result takes */
    size_t like_length;
} transform_request;

bool transform_run(const transform_request *request, stream *input, const destination *target);

/* Writes the gradient with respect to `input`, of which only the shape and the type matter. */
bool transform_gradient(const transform_request *request, stream *input, stream *output_gradient,
                        const destination *target);

/* fftshift, or with `inverse`, ifftshift. */
bool shift_run(axis_choice axes, bool inverse, stream *input, const destination *target);

#endif
