#include "jobs/tensor/reduce.h"

#include "cli/requests.h"

static const choice kinds[] = {{"sum", REDUCE_SUM},
                               {"mean", REDUCE_MEAN},
                               {"min", REDUCE_MIN},
                               {"max", REDUCE_MAX},
                               {"rms", REDUCE_RMS},
                               {"rss", REDUCE_RSS},
                               {NULL, 0}};

static bool run(invocation *call) {
    reduce_request request = {.kind = (reduction)call->kind->value,
                              .axes = {call->options->axes.count, call->options->axes.values}};
    if (!open_input(call, 0, &request.input)) {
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
    .kinds = kinds,
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .options = OPTIONS(TENSOR_OPTIONS, OPTION_AXES),
    .examples =
        EXAMPLES("fftk reduce rms speech.wav --to text",
                 "fftk stft speech.wav --part power | fftk reduce mean --axes -1 -o mean.npy"),
    .run = run,
};
