#include "cli/commands/product.h"

#include "cli/requests.h"

bool run_product(invocation *call) {
    const product_variant *variant = call->command->variant;
    product_request request = {.transpose = call->options->transpose,
                               .conjugate = call->options->conj};
    double rate = 0;
    if (!open_both_inputs(call, request.inputs, &rate)) {
        return false;
    }
    const layout *first = &source_describe(request.inputs[0])->layout;
    const bool keeps_order = variant->keeps_order && call->format == FORMAT_NPY && first->rank > 1;
    request.precision = working_precision(call, request.inputs[0], request.inputs[1]);
    const destination target = output_target(call, rate, keeps_order ? first->order : ORDER_C);
    request.target = &target;
    const bool done = variant->job(&request, &call->limits);
    source_close(request.inputs[0]);
    source_close(request.inputs[1]);
    return done;
}
