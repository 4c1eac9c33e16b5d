/* What add, sub, mul, div and matmul share. */
#ifndef CLI_COMMANDS_PRODUCT_H
#define CLI_COMMANDS_PRODUCT_H

#include "cli/command.h"
#include "jobs/tensor/product.h"

/* A command's `variant`. */
typedef struct {
    bool (*job)(const product_request *request, const resources *limits);
    arithmetic elementwise;
    bool keeps_order; /* .npy output has the first input's order */
} product_variant;

bool run_product(invocation *call);

#endif
