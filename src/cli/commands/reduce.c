#include "jobs/tensor/reduce.h"

#include <string.h>

#include "cli/requests.h"

static const char *const names[] = {
    [REDUCE_SUM] = "sum", [REDUCE_MEAN] = "mean", [REDUCE_MIN] = "min",
    [REDUCE_MAX] = "max", [REDUCE_RMS] = "rms",   [REDUCE_RSS] = "rss"};

static bool read_kind(const invocation *call, reduction *kind) {
    for (*kind = REDUCE_SUM; *kind <= REDUCE_RSS; ++*kind) {
        if (strcmp(call->word, names[*kind]) == 0) {
            return true;
        }
    }
    return report_fail(call->limits.report,
                       "reduce takes sum, mean, min, max, rms or rss before its input, not '%s'",
                       call->word);
}

static bool run(invocation *call) {
    reduce_request request = {.axes = {call->options->axes.count, call->options->axes.values}};
    if (!read_kind(call, &request.kind) || !open_input(call, 0, &request.input)) {
        return false;
    }
    const destination target = output_target(call, source_describe(request.input)->rate, ORDER_C);
    request.precision = working_precision(call, request.input, NULL);
    request.target = &target;
    const bool done = reduce_job(&request, &call->limits);
    source_close(request.input);
    return done;
}

const command reduce_command = {
    .name = "reduce",
    .summary = "remove axes by their sum, mean, least, greatest, RMS or RSS",
    .description =
        "KIND is sum, mean, min, max, rms or rss. The last two are the roots of the mean\n"
        "and of the sum of the squared magnitudes. All axes go, or those in --axes. Sums\n"
        "are taken in pairs and in double precision, so length costs no accuracy.",
    .word = "KIND",
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = OPTIONS(TENSOR_OPTIONS, OPTION_AXES),
    .examples =
        EXAMPLES("fftk reduce rms speech.wav --to text",
                 "fftk stft speech.wav --part power | fftk reduce mean --axes -1 -o mean.npy"),
    .run = run,
};
