#include "ops/tensor/diff.h"

#include "data/store.h"
#include "ops/old/requests.h"

typedef struct {
    const invocation *call;
    stream *inputs[MOST_OPERANDS];
} diff_inputs;

/* Opens B before its turn, and describes it as it is before pairs are joined. */
static bool describe_as_reference(void *context, layout *tensor) {
    diff_inputs *both = context;
    const invocation *call = both->call;
    if (was_given(call, OPTION_CHANNEL) || was_given(call, OPTION_MONO) ||
        was_given(call, OPTION_START) || was_given(call, OPTION_DURATION)) {
        return report_fail(call->limits.report,
                           "to select from a raw A, describe it with --in-dtype and --shape");
    }
    if (!open_input(call, 1, &both->inputs[1]) || !stream_learn_shape(both->inputs[1])) {
        return false;
    }
    const storage_order order = tensor->order;
    *tensor = both->inputs[1]->layout;
    tensor->order = order;
    if (input_request(call, 0).select.pairs && tensor->type.is_complex && tensor->rank < MAX_RANK) {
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
    read_request first = input_request(call, 0);
    first.describe_raw = describe_as_reference;
    first.describe_context = both;
    double rate = 0;
    return open_requested(call, call->inputs[0], &first, &both->inputs[0]) &&
           (both->inputs[1] != NULL || open_input(call, 1, &both->inputs[1])) &&
           common_rate(both->inputs[0], both->inputs[1], call->limits.report, &rate);
}

static bool choose_test(const invocation *call, diff_test *test) {
    const settings *options = settings_of(call);
    const bool whole = was_given(call, OPTION_L2);
    const bool each = was_given(call, OPTION_RTOL) || was_given(call, OPTION_ATOL);
    const bool steps = was_given(call, OPTION_ULPS);
    if (whole + each + steps > 1) {
        return report_fail(call->limits.report,
                           "--l2, --ulps, and --rtol with --atol are three tests: give one");
    }
    /* Beyond this, a double no longer tells one count from the next. */
    if (options->ulps >= 0x1p53) {
        return report_fail(call->limits.report, "--ulps must be under 2^53");
    }
    *test = (diff_test){.judge = each    ? JUDGE_EACH_ELEMENT
                                 : steps ? JUDGE_BY_STEPS
                                 : whole ? JUDGE_BY_L2
                                         : JUDGE_BY_TYPE,
                        .l2 = options->l2,
                        .rtol = options->rtol,
                        .atol = options->atol,
                        .ulps = options->ulps};
    return true;
}

static bool run(invocation *call) {
    diff_test test;
    if (!choose_test(call, &test)) {
        return false;
    }
    diff_inputs both = {.call = call};
    stream *const *inputs = both.inputs;
    const bool opened = open_inputs(&both);
    const diff_request request = {
        .given = inputs[0],
        .reference = inputs[1],
        .test = test,
        .as_json = settings_of(call)->json,
        .path = call->output,
    };
    const bool done = opened && diff_job(&request, &call->limits, &call->differs);
    stream_close(inputs[0]);
    stream_close(inputs[1]);
    return done;
}

const op diff_op = {
    .name = "diff",
    .summary = "compare A with the reference B; status 1 if they differ",
    .description =
        "By default the relative L2 error must suit the coarser type (1e-13 for double\n"
        "precision, 1e-5 for single, 2e-3 for float16, 2e-2 for bfloat16, 0 for two\n"
        "integer tensors), and no element may be far off. --ulps counts steps of that\n"
        "type: counts for integers, PCM and IQ, or the spacing of floats at B's greatest\n"
        "magnitude. With --rtol or --atol, each element must be within atol + rtol * |B|.\n"
        "A tolerance that would pass all zeros is an error. Other shapes, or a NaN or an\n"
        "infinity on one side only, are a difference. The report names the cause if A is\n"
        "B but for a scale, or is conjugate, reversed, shifted, bit-reversed, swapped or\n"
        "transposed. A raw A with no --in-dtype is taken to have B's type and shape.",
    .operands = {"A", "B"},
    .selects_all = true,
    .writes = WRITES_REPORT,
    .old_options =
        OPTIONS(PAIRS_INPUT_OPTIONS, OPTION_L2, OPTION_ULPS, OPTION_RTOL, OPTION_ATOL, OPTION_JSON),
    .examples = EXAMPLES("fftk fft z.npy | fftk ifft | fftk diff - z.npy",
                         "fftk cast x.npy --dtype float16 | fftk diff - x.npy --ulps 1 --json"),
    .old_run = run,
};
