/* Raw input: elements without a header, described by the request. */
#include <string.h>

#include "io/payload.h"

bool raw_open(origin *from, dtype type, byte_order bytes) {
    const source_request *request = from->request;
    payload data = {.layout = {type, request->order, 1, {LENGTH_UNKNOWN}},
                    .bytes = bytes,
                    .offset = request->offset};
    if (request->has_shape && request->interleaved > 0) {
        return input_fail(&from->input, "--shape and --interleaved both give its shape; drop one");
    }
    if (request->has_shape) {
        data.layout.rank = request->rank;
        memcpy(data.layout.shape, request->shape, sizeof data.layout.shape);
    } else if (request->interleaved > 0) {
        data.layout = interleaved_layout(type, request->interleaved, LENGTH_UNKNOWN);
    }
    from->has_columns = request->interleaved > 1;
    return payload_open(from, &data);
}
