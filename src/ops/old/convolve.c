#include "ops/analysis/convolve.h"
#include "ops/old/analysis.h"
#include "ops/old/deliver.h"
#include "ops/old/requests.h"

static bool run(invocation *call) {
    stream *inputs[MOST_OPERANDS];
    double rate = 0;
    if (!open_both_inputs(call, inputs, &rate)) {
        return false;
    }
    const convolve_options options = {
        .mode = settings_of(call)->mode,
        .correlate = *(const bool *)call->op->variant,
        .axes = settings_of(call)->axes.values,
        .axis_count = settings_of(call)->axes.count,
        .precision = working_precision(call, inputs[0], inputs[1]),
    };
    const destination target = output_target(call, rate, ORDER_C);
    const bool well = convolve_run(inputs[0], inputs[1], &options, &target);
    stream_close(inputs[0]);
    stream_close(inputs[1]);
    return well;
}

const op convolve_op = {
    .name = "convolve",
    .summary = "convolve two tensors",
    .description = "As SciPy's fftconvolve, along the last axis or --axes. The other axes\n"
                   "broadcast. Along the last axis, the larger input streams past the smaller.",
    .operands = {"A", "B"},
    .writes = WRITES_TENSOR,
    .old_options = OPTIONS(OPTION_MODE, OPTION_AXES, OPTION_RESAMPLE, TENSOR_OPTIONS),
    .examples = EXAMPLES("fftk convolve speech.wav room.wav -o reverberant.wav",
                         "fftk convolve image.npy w.npy --axes 0,1 --mode same -o filtered.npy"),
    .variant = &(const bool){false},
    .old_run = run,
};

const op correlate_op = {
    .name = "correlate",
    .summary = "cross-correlate two tensors",
    .description = "As SciPy's correlate: A convolved with B reversed and conjugated, along the\n"
                   "last axis or --axes. In the full result, index i is the lag i - (length of B\n"
                   "- 1). The other axes broadcast.",
    .operands = {"A", "B"},
    .selects_all = true,
    .writes = WRITES_TENSOR,
    .old_options = OPTIONS(OPTION_MODE, OPTION_AXES, OPTION_RESAMPLE, TENSOR_OPTIONS),
    .examples = EXAMPLES("fftk correlate x.npy y.npy -o lags.npy",
                         "fftk correlate speech.wav room.wav --mode valid -o match.npy"),
    .variant = &(const bool){true},
    .old_run = run,
};
