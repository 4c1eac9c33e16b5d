#include "jobs/tensor/cast.h"

#include "cli/requests.h"

static bool run(invocation *call) {
    cast_request request = {.has_precision = given(call, OPTION_PRECISION),
                            .precision = call->options->precision};
    const bool has_center = given(call, OPTION_CENTER_FREQ);
    if (has_center && call->format != FORMAT_SIGMF) {
        return report_fail(call->limits.report,
                           "--center-freq: cast writes it only to SigMF; name a .sigmf-meta file");
    }
    if (!open_input(call, 0, &request.input)) {
        return false;
    }
    const source_info *input = source_describe(request.input);
    request.target = output_target(call, input->rate, ORDER_C);
    request.target.request.center_frequency =
        has_center ? call->options->center_freq : input->center_frequency;
    const bool done = cast_job(&request, &call->limits);
    source_close(request.input);
    return done;
}

const command cast_command = {
    .name = "cast",
    .summary = "change the type, format, order or part",
    .description = "Complex to real keeps the real part. To an integer it cuts toward zero and\n"
                   "saturates, NaN becoming 0. To bool, any part that is not zero is true. Floats\n"
                   "round once, to nearest even. Values that do not fit draw a warning.\n"
                   "Text comes out as numbers alone; --time-column none keeps the time among them.",
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = OPTIONS(TENSOR_OPTIONS, OPTION_CENTER_FREQ),
    .examples = EXAMPLES("fftk cast speech.wav -o speech.npy",
                         "fftk cast z.npy --out-pairs --dtype bfloat16 -o pairs.npy",
                         "fftk cast capture.cu8 --part abs -o envelope.csv"),
    .run = run,
};
