#include "ops/moving/join.h"

typedef struct {
    axis_list axis;
} concat_options;

static const option_row rows[] = {
    {VALUE("axis", "N", VALUE_AXES, concat_options, axis,
           "the axis to join along (default: the last)")},
};

static stream *open_concat(invocation *call) {
    const axis_list *asked = &((const concat_options *)call->options)->axis;
    if (asked->count > 1) {
        return call_failure(call, "--axis: concat joins along one axis");
    }
    stream_row inputs;
    if (!join_open(call, &inputs)) {
        return NULL;
    }
    const stream *first = inputs.streams[0];
    const ptrdiff_t rank = (ptrdiff_t)first->layout.rank;
    const ptrdiff_t number = asked->count > 0 ? asked->values[0] : -1;
    if (rank == 0) {
        return call_failure(call, "%s: a single number has no axis to join along; use stack",
                            first->name);
    }
    if (number < -rank || number >= rank) {
        return call_failure(call, "%s: --axis %td is out of range for the shape %s", first->name,
                            number, layout_shape_text(&first->layout).text);
    }
    const size_t axis = (size_t)(number < 0 ? number + rank : number);
    return join_check_shapes(&inputs, axis) ? join_streams(call, &inputs, axis) : NULL;
}

const op concat_op = {
    .name = "concat",
    .summary = "join tensors end to end",
    .description =
        "The inputs must agree in their other lengths, and in their rates or steps. A\n"
        "time runs on from the start of the first. Mixed types give NumPy's common type.",
    .examples =
        EXAMPLES("fftk concat speech.wav speech.wav -o twice.wav",
                 "fftk slice image.npy --index ::-1 : concat image.npy - --axis 0 -o mirrored.npy"),
    .operands = {"A", "B"},
    .takes_many = true,
    .takes_one_too = true,
    .selects_all = true,
    .writes = WRITES_TENSOR,
    .options = &(const option_set)OPTION_SET(rows, concat_options, {0}),
    .open = open_concat,
};
