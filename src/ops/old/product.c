#include "ops/old/product.h"

#include <float.h>
#include <math.h>
#include <unistd.h>

#include "formats/catalog.h"
#include "formats/number.h"
#include "ops/old/deliver.h"
#include "ops/old/requests.h"

static bool is_number(const invocation *call, size_t operand) {
    const char *word = call->inputs[operand];
    return call->op->takes_numbers && word_is_number(word) && access(word, F_OK) != 0;
}

/* After a number, the options that describe a first input describe the second. */
static bool open_operand(const invocation *call, size_t operand, stream **opened) {
    if (is_number(call, operand)) {
        return (*opened = number_open(call->inputs[operand], &call->limits)) != NULL;
    }
    read_request request = input_request(call, is_number(call, 0) ? 0 : operand);
    request.select.pairs = input_request(call, operand).select.pairs;
    return open_requested(call, call->inputs[operand], &request, opened);
}

/* A number that single precision cannot hold takes the work into double. */
static bool make_room_for_number(const invocation *call, product_request *request, size_t operand) {
    double parts[2];
    if (!is_number(call, operand) || request->precision == FFTK_DOUBLE) {
        return true;
    }
    if (!stream_read_at(request->inputs[operand], dtype_working(FFTK_DOUBLE, true), parts, 0, 1)) {
        return false;
    }
    const double size = fmax(fabs(parts[0]), fabs(parts[1]));
    if (!isfinite(size) || size == 0 || (size >= FLT_MIN && size <= FLT_MAX)) {
        return true;
    }
    request->precision = FFTK_DOUBLE;
    return !was_given(call, OPTION_PRECISION) ||
           report_fail(call->limits.report, "%s is too %s for --precision single; leave that out",
                       call->inputs[operand], size > 1 ? "large" : "small");
}

static bool run_job(const invocation *call, product_request *request) {
    const product_variant *variant = call->op->variant;
    stream *const *inputs = request->inputs;
    double rate = 0;
    if (!common_rate(inputs[0], inputs[1], call->limits.report, &rate)) {
        return false;
    }
    /* An ordinary number has no say in the precision or the order. */
    const stream *leading = inputs[is_number(call, 0) ? 1 : 0];
    const layout *tensor = &leading->layout;
    const bool keeps_order =
        variant->keeps_order && call->format == &npy_format && tensor->rank > 1;
    const destination target = output_target(call, rate, keeps_order ? tensor->order : ORDER_C);
    request->precision = working_precision(call, leading, is_number(call, 1) ? NULL : inputs[1]);
    if (!make_room_for_number(call, request, 0) || !make_room_for_number(call, request, 1)) {
        return false;
    }
    request->elementwise = variant->elementwise;
    request->target = &target;
    return variant->job(request, &call->limits);
}

bool run_product(invocation *call) {
    product_request request = {.transpose = settings_of(call)->transpose,
                               .conjugate = settings_of(call)->conj};
    const bool done = open_operand(call, 0, &request.inputs[0]) &&
                      open_operand(call, 1, &request.inputs[1]) && run_job(call, &request);
    stream_close(request.inputs[0]);
    stream_close(request.inputs[1]);
    return done;
}
