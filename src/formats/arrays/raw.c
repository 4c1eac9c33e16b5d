/* Raw files: elements without a header. The request describes an input. */
#include <string.h>

#include "data/sink_plan.h"
#include "formats/arrays/payload.h"
#include "formats/arrays/plain_write.h"
#include "formats/catalog.h"

bool raw_open(opened_file *from) {
    const read_request *request = from->request;
    dtype type = request->type;
    byte_order bytes = request->bytes;
    const bool is_typed =
        request->has_type ||
        (request->format != NULL && format_implied_type(request->format, &type, &bytes)) ||
        format_implied_type(path_extension(from->path), &type, &bytes);
    if (!is_typed && request->describe_raw == NULL) {
        return input_fail(&from->input, "raw input needs its type; give it with --in-dtype");
    }
    payload data = {.layout = {type, request->order, 1, {LENGTH_UNKNOWN}},
                    .bytes = bytes,
                    .offset = request->offset};
    if (!is_typed && !request->describe_raw(request->describe_context, &data.layout)) {
        return false;
    }
    if (request->has_shape && request->interleaved > 0) {
        return input_fail(&from->input, "--shape and --interleaved both give its shape; drop one");
    }
    if (request->has_shape) {
        data.layout.rank = request->rank;
        memcpy(data.layout.shape, request->shape, sizeof data.layout.shape);
    } else if (request->interleaved > 0) {
        data.layout = interleaved_layout(data.layout.type, request->interleaved, LENGTH_UNKNOWN);
    }
    from->form.has_columns = request->interleaved > 1;
    return payload_open(from, &data);
}

bool raw_writer_open(const writer *model, writer **opened) {
    return plain_writer_open(model, &(plain_frame){.bytes = model->request->bytes}, opened);
}

bool raw_plan(const char *name, const layout *delivered, report *problems, sink_plan *plan) {
    return sink_plan_choose_type(name, delivered->type, NULL, problems, plan) &&
           sink_plan_check_rank(name, delivered, problems, plan);
}
