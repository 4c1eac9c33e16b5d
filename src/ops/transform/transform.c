#include "ops/transform/transform.h"

#include <string.h>

#include "data/store.h"
#include "ops/old/deliver.h"
#include "ops/transform/execute.h"
#include "ops/transform/resolve.h"

bool transform_run(const transform_request *request, stream *input, const destination *target) {
    operation asked;
    return resolve_transform(request, input, input->limits->report, &asked) &&
           execute_operation(&asked, false, input, target);
}

bool shift_run(axis_choice axes, bool inverse, stream *input, const destination *target) {
    operation asked;
    return resolve_shift(axes, inverse, input, input->limits->report, &asked) &&
           execute_operation(&asked, false, input, target);
}

static bool check_output_gradient(const operation *forward, const char *command,
                                  const stream *found, report *problems) {
    layout wanted = {.rank = forward->rank};
    for (size_t axis = 0; axis < forward->rank; axis++) {
        wanted.shape[axis] = forward->axes[axis].after.to_length;
    }
    if (found->layout.rank != wanted.rank ||
        memcmp(found->layout.shape, wanted.shape, wanted.rank * sizeof *wanted.shape) != 0) {
        return report_fail(problems, "%s: --grad needs the output's shape %s, not %s", found->name,
                           layout_shape_text(&wanted).text, layout_shape_text(&found->layout).text);
    }
    return operation_output_type(forward).is_complex || !found->layout.type.is_complex ||
           report_fail(problems, "%s: the output of %s is real, so --grad cannot be complex (%s)",
                       found->name, command, dtype_name(found->layout.type));
}

bool transform_gradient(const transform_request *request, stream *input, stream *output_gradient,
                        const destination *target) {
    report *problems = input->limits->report;
    operation forward;
    if (!(stream_is_seekable(input) || stream_skip(input, SIZE_MAX)) ||
        !resolve_transform(request, input, problems, &forward) ||
        !stream_learn_shape(output_gradient) ||
        !check_output_gradient(&forward, request->name, output_gradient, problems)) {
        return false;
    }
    const operation backward = operation_adjoint(&forward);
    const bool real_part =
        operation_input_type(&forward).is_complex && !input->layout.type.is_complex;
    return execute_operation(&backward, real_part, output_gradient, target);
}
