#include "data/signals.h"
#include "ops/old/deliver.h"
#include "ops/old/requests.h"
#include "ops/transform/transform.h"

static bool run(invocation *call) {
    stream *input = NULL;
    if (!open_input(call, 0, &input)) {
        return false;
    }
    const axis_choice axes = {settings_of(call)->axes.count, settings_of(call)->axes.values};
    const destination target = output_target(call, signals_rate(input), ORDER_C);
    const bool done = shift_run(axes, *(const bool *)call->op->variant, input, &target);
    stream_close(input);
    return done;
}

static const int shift_options[] = {PAIRS_INPUT_OPTIONS, OUTPUT_OPTIONS, OPTION_AXES, OPTION_END};

const op fftshift_op = {
    .name = "fftshift",
    .summary = "move zero frequency to the centre",
    .description = "Shifts all axes, or those in --axes. The type is kept.",
    .operands = {"INPUT"},
    .is_shared = true,
    .writes = WRITES_TENSOR,
    .old_options = shift_options,
    .examples = EXAMPLES("fftk fft z.npy | fftk fftshift --axes -1 -o centred.npy"),
    .variant = &(const bool){false},
    .old_run = run,
};

const op ifftshift_op = {
    .name = "ifftshift",
    .summary = "inverse of fftshift",
    .description = "Shifts all axes, or those in --axes. The type is kept.\n"
                   "It differs from fftshift only at odd lengths.",
    .operands = {"INPUT"},
    .is_shared = true,
    .writes = WRITES_TENSOR,
    .old_options = shift_options,
    .examples = EXAMPLES("fftk ifftshift image.npy | fftk fft2 -o transfer.npy"),
    .variant = &(const bool){true},
    .old_run = run,
};
