#include "jobs/tensor/diff.h"

#include "cli/requests.h"

static bool run(invocation *call) {
    const settings *options = call->options;
    const bool each = given(call, OPTION_RTOL) || given(call, OPTION_ATOL);
    if (each && given(call, OPTION_L2)) {
        return report_fail(call->limits.report,
                           "--l2 judges the whole tensor, and --rtol and --atol each element: "
                           "give one kind");
    }
    source *inputs[MOST_OPERANDS];
    double rate = 0;
    if (!open_both_inputs(call, inputs, &rate)) {
        return false;
    }
    const diff_request request = {
        .given = inputs[0],
        .reference = inputs[1],
        .judge = each                     ? JUDGE_EACH_ELEMENT
                 : given(call, OPTION_L2) ? JUDGE_BY_L2
                                          : JUDGE_BY_TYPE,
        .l2 = options->l2,
        .rtol = options->rtol,
        .atol = options->atol,
        .as_json = options->json,
        .path = call->output,
    };
    const bool done = diff_job(&request, &call->limits, &call->differs);
    source_close(inputs[0]);
    source_close(inputs[1]);
    return done;
}

const command diff_command = {
    .name = "diff",
    .summary = "compare A with the reference B; status 1 if they differ",
    .description =
        "The default --l2 is that of the coarser type: 1e-13 for double precision, 1e-5\n"
        "for single, 2e-3 for float16, 2e-2 for bfloat16, and 0 for two integer tensors.\n"
        "Against all zeros the error is absolute. With --rtol or --atol, each element\n"
        "must be within atol + rtol * |B|, and the one left out is 0. Other shapes, or a\n"
        "NaN or an infinity on one side only, are a difference.",
    .operands = {"A", "B"},
    .selects_both = true,
    .writes = WRITES_REPORT,
    .options = OPTIONS(PAIRS_INPUT_OPTIONS, OPTION_L2, OPTION_RTOL, OPTION_ATOL, OPTION_JSON),
    .examples = EXAMPLES("fftk fft z.npy | fftk ifft | fftk diff - z.npy",
                         "fftk cast x.npy --dtype float16 | fftk diff - x.npy --atol 0.01 --json"),
    .run = run,
};
