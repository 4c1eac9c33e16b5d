#include "ops/old/deliver.h"
#include "ops/old/requests.h"
#include "ops/transform/frequencies.h"

static bool run(invocation *call) {
    const destination target = output_target(call, 0, ORDER_C);
    invocation timed;
    settings options;
    if (!timed_call(call, target.request.rate, &timed, &options)) {
        return false;
    }
    const frequencies_request request = {
        .size = was_given(call, OPTION_SIZE) ? options.size : call->like.length,
        .rate = target.request.rate != 0 ? target.request.rate : 1,
        .one_sided = *(const bool *)call->op->variant,
    };
    if (request.size == 0) {
        return report_fail(call->limits.report, "%s needs --size, the length of the transform",
                           call->op->name);
    }
    return frequencies_run(&request, &target, &call->limits);
}

static const int frequency_options[] = {OPTION_SIZE,  OPTION_RATE, OPTION_LIKE, OPTION_TO,
                                        OPTION_DTYPE, OPTION_ROWS, OPTION_END};

static const char frequency_notes[] =
    "Give the length of the transform with --size, or take it and the rate from\n"
    "--like. Without a rate, frequencies are in cycles per sample.";

const op fftfreq_op = {
    .name = "fftfreq",
    .summary = "the frequency of each bin of fft",
    .description = frequency_notes,
    .writes = WRITES_TENSOR,
    .shared = SHARED({&input_option_set, "rate like"}),
    .old_options = frequency_options,
    .examples = EXAMPLES("fftk fftfreq --size 8 --rate 44.1k --to text"),
    .variant = &(const bool){false},
    .old_run = run,
};

const op rfftfreq_op = {
    .name = "rfftfreq",
    .summary = "the frequency of each bin of rfft",
    .description = frequency_notes,
    .writes = WRITES_TENSOR,
    .shared = SHARED({&input_option_set, "rate like"}),
    .old_options = frequency_options,
    .examples = EXAMPLES("fftk rfftfreq --like speech.wav -o frequencies.csv"),
    .variant = &(const bool){true},
    .old_run = run,
};
