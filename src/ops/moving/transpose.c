#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/moving/moving.h"
#include "ops/outputs.h"

typedef struct {
    axis_list axes;
} transpose_options;

static const option_row rows[] = {
    {VALUE("axes", "LIST", VALUE_AXES, transpose_options, axes,
           "the input's axes in their new order (default: reversed)")},
};

static stream *open_transpose(invocation *call) {
    const transpose_options *options = call->options;
    stream *input = call_input(call, 0);
    axis_set axes;
    if (input == NULL || !moving_axes(input, &options->axes, input->layout.rank, &axes)) {
        return NULL;
    }
    const size_t rank = input->layout.rank;
    if (axes.count != rank) {
        return call_failure(call, "%s: --axes must name each axis of the shape %s", input->name,
                            layout_shape_text(&input->layout).text);
    }
    for (size_t i = 0; options->axes.count == 0 && i < rank; i++) {
        axes.values[i] = rank - 1 - i;
    }
    return stream_transpose_later(input, axes.values, call_cheapest_order(call, ORDER_C))
               ? moving_result(call, input)
               : NULL;
}

const op transpose_op = {
    .name = "transpose",
    .summary = "put the axes in another order",
    .description = "Axis i of the result is the input's axis that --axes names in place i.",
    .examples = EXAMPLES("fftk transpose image.npy -o columns.npy",
                         "fftk mel speech.wav --db : transpose -o frames.npy",
                         "fftk transpose volume.npy --axes 1,2,0 -o turned.npy"),
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = &(const option_set)OPTION_SET(rows, transpose_options, {0}),
    .open = open_transpose,
};
