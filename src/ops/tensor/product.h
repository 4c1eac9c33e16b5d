/* The jobs that make one tensor of two: add, sub, mul, div and matmul. */
#ifndef OPS_TENSOR_PRODUCT_H
#define OPS_TENSOR_PRODUCT_H

#include "data/sink.h"
#include "data/stream.h"
#include "ops/old/deliver.h"
#include "tensor/arithmetic.h"

typedef struct {
    stream *inputs[2];
    fftk_precision precision;
    arithmetic elementwise;
    bool transpose, conjugate; /* matmul's second operand */
    const destination *target;
} product_request;

static inline dtype product_type(const product_request *request) {
    return dtype_working(request->precision, request->inputs[0]->layout.type.is_complex ||
                                                 request->inputs[1]->layout.type.is_complex);
}

bool elementwise_job(const product_request *request, const resources *limits);
bool matmul_job(const product_request *request, const resources *limits);

#endif
