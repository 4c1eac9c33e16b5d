#include <string.h>

#include "data/store.h"
#include "data/views/view.h"
#include "ops/moving/join.h"

/* In Fortran order, the unknown length of a pipe stays outermost. */
static bool add_first_axis(stream *input) {
    const size_t rank = input->layout.rank;
    if (rank == MAX_RANK) {
        return stream_fail(input, "another axis would pass the limit of rank %d", MAX_RANK);
    }
    layout raised = input->layout;
    memmove(raised.shape + 1, raised.shape, rank * sizeof *raised.shape);
    raised.shape[0] = 1;
    raised.rank++;
    raised.order = rank == 1 ? ORDER_F : raised.order;
    if (!stream_reshape(input, &raised)) {
        return false;
    }
    input->labels = input->inner->labels;
    labels_insert_axis(&input->labels, rank, 0, (axis_label){0});
    return true;
}

static stream *open_stack(invocation *call) {
    stream_row inputs;
    bool well = join_open(call, &inputs);
    for (size_t i = 0; well && i < inputs.count; i++) {
        const layout *each = &inputs.streams[i]->layout;
        well = each->rank < 2 || each->order == ORDER_F || stream_learn_shape(inputs.streams[i]);
    }
    well = well && join_check_shapes(&inputs, NO_AXIS);
    for (size_t i = 0; well && i < inputs.count; i++) {
        well = add_first_axis(inputs.streams[i]);
    }
    return well ? join_streams(call, &inputs, 0) : NULL;
}

const op stack_op = {
    .name = "stack",
    .summary = "join tensors of one shape along a new first axis",
    .description =
        "The inputs must agree in their rates or steps. Named signals give the new axis\n"
        "their names. Mixed types give NumPy's common type.",
    .examples = EXAMPLES("fftk roll speech.wav --by 10ms : stack speech.wav - -o stereo.wav",
                         "fftk stack image.npy image.npy image.npy -o batch.npy"),
    .operands = {"A", "B"},
    .takes_many = true,
    .takes_one_too = true,
    .selects_all = true,
    .writes = WRITES_TENSOR,
    .open = open_stack,
};
