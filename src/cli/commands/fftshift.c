#include "cli/requests.h"
#include "jobs/transform/transform.h"

static bool run(invocation *call) {
    source *input = NULL;
    if (!open_input(call, 0, &input)) {
        return false;
    }
    const axis_choice axes = {call->options->axes.count, call->options->axes.values};
    const destination target = output_target(call, source_describe(input)->rate, ORDER_C);
    const bool done = shift_run(axes, *(const bool *)call->command->variant, input, &target);
    source_close(input);
    return done;
}

static const option_id shift_options[] = {PAIRS_INPUT_OPTIONS, OUTPUT_OPTIONS, OPTION_AXES,
                                          OPTION_END};

const command fftshift_command = {
    .name = "fftshift",
    .summary = "move zero frequency to the centre",
    .description = "Shifts all axes, or those in --axes. The type is kept.",
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = shift_options,
    .examples = EXAMPLES("fftk fft z.npy | fftk fftshift --axes -1 -o centred.npy"),
    .variant = &(const bool){false},
    .run = run,
};

const command ifftshift_command = {
    .name = "ifftshift",
    .summary = "inverse of fftshift",
    .description = "Shifts all axes, or those in --axes. The type is kept.\n"
                   "It differs from fftshift only at odd lengths.",
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = shift_options,
    .examples = EXAMPLES("fftk ifftshift image.npy | fftk fft2 -o transfer.npy"),
    .variant = &(const bool){true},
    .run = run,
};
