/* What add, sub, mul, div and matmul share. */
#ifndef OPS_OLD_PRODUCT_H
#define OPS_OLD_PRODUCT_H

#include "ops/op.h"
#include "ops/tensor/product.h"

/* A command's `variant`. */
typedef struct {
    bool (*job)(const product_request *request, const resources *limits);
    arithmetic elementwise;
    bool keeps_order; /* .npy output has the first input's order */
} product_variant;

bool run_product(invocation *call);

#endif
