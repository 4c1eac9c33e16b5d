#include "ops/moving/moving.h"

bool moving_axes(const stream *input, const axis_list *asked, size_t usual, axis_set *axes) {
    const size_t rank = input->layout.rank;
    if (asked->count > 0) {
        return list_axes(asked, input, axes);
    }
    if (usual > rank) {
        return stream_fail(input, "the options ask for %zu %s, but its shape is %s", usual,
                           axes_word(usual), layout_shape_text(&input->layout).text);
    }
    *axes = last_axes(usual, rank);
    return true;
}

stream *moving_result(invocation *call, stream *result) {
    const dtype type = result->layout.type;
    if (!call->like.has_encoding &&
        (dtype_kind(type) == KIND_SCALED || format_is_audio(result->origin.format))) {
        call->like.has_encoding = true;
        call->like.encoding = type.part;
    }
    if (call->writes_to_pipe && call->format->has_shape && !layout_is_known(&result->layout)) {
        call->usual_order = result->layout.rank > 1 ? result->layout.order : ORDER_C;
    }
    return result;
}
