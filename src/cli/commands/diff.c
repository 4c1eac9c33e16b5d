#include "jobs/tensor/diff.h"

#include "cli/requests.h"

typedef struct {
    const invocation *call;
    source *inputs[MOST_OPERANDS];
} diff_inputs;

/* Opens B before its turn, and describes it as it is before pairs are joined. */
static bool describe_as_reference(void *context, layout *tensor) {
    diff_inputs *both = context;
    const invocation *call = both->call;
    if (given(call, OPTION_CHANNEL) || given(call, OPTION_MONO) || given(call, OPTION_START) ||
        given(call, OPTION_DURATION)) {
        return report_fail(call->limits.report,
                           "to select from a raw A, describe it with --in-dtype and --shape");
    }
    if (!open_input(call, 1, &both->inputs[1]) || !source_learn_shape(both->inputs[1])) {
        return false;
    }
    const storage_order order = tensor->order;
    *tensor = source_describe(both->inputs[1])->layout;
    tensor->order = order;
    if (input_request(call, 0).pairs && tensor->type.is_complex && tensor->rank < MAX_RANK) {
        tensor->type.is_complex = false;
        tensor->shape[tensor->rank++] = 2;
    }
    /* A's own size gives one length, so that an A which is too long cannot match. */
    if (tensor->rank > 0 && layout_elements(tensor) > 0) {
        tensor->shape[layout_stored_axis(tensor, 0)] = LENGTH_UNKNOWN;
    }
    return true;
}

static bool open_inputs(diff_inputs *both) {
    const invocation *call = both->call;
    source_request first = input_request(call, 0);
    first.describe_raw = describe_as_reference;
    first.describe_context = both;
    double rate = 0;
    return open_requested(call, call->inputs[0], &first, &both->inputs[0]) &&
           (both->inputs[1] != NULL || open_input(call, 1, &both->inputs[1])) &&
           common_rate(source_describe(both->inputs[0]), source_describe(both->inputs[1]),
                       call->limits.report, &rate);
}

static bool run(invocation *call) {
    const settings *options = call->options;
    const bool each = given(call, OPTION_RTOL) || given(call, OPTION_ATOL);
    if (each && given(call, OPTION_L2)) {
        return report_fail(call->limits.report,
                           "--l2 judges the whole tensor, and --rtol and --atol each element: "
                           "give one kind");
    }
    diff_inputs both = {.call = call};
    source *const *inputs = both.inputs;
    const bool opened = open_inputs(&both);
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
    const bool done = opened && diff_job(&request, &call->limits, &call->differs);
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
        "NaN or an infinity on one side only, are a difference. A raw A with no\n"
        "--in-dtype is taken to have B's type and shape.",
    .operands = {"A", "B"},
    .selects_both = true,
    .writes = WRITES_REPORT,
    .options = OPTIONS(PAIRS_INPUT_OPTIONS, OPTION_L2, OPTION_RTOL, OPTION_ATOL, OPTION_JSON),
    .examples = EXAMPLES("fftk fft z.npy | fftk ifft | fftk diff - z.npy",
                         "fftk cast x.npy --dtype float16 | fftk diff - x.npy --atol 0.01 --json"),
    .run = run,
};
