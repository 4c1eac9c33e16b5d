#ifndef OPS_TRANSFORM_TRANSFORM_H
#define OPS_TRANSFORM_TRANSFORM_H

#include "data/axes.h"
#include "ops/old/deliver.h"

typedef struct {
    const char *name;
    fftk_kind kind;
    fftk_direction direction;
    fftk_precision precision;
    size_t axes_taken, size_count;
    const size_t *sizes;
} transform_request;

/* Between real signals and half their spectra, along the last axis. */
bool transform_run(const transform_request *request, stream *input, const destination *target);

#endif
