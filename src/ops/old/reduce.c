#include "ops/tensor/reduce.h"

#include "data/signals.h"
#include "ops/old/deliver.h"
#include "ops/old/requests.h"

static const choice kinds[] = {{"sum", REDUCE_SUM},
                               {"mean", REDUCE_MEAN},
                               {"min", REDUCE_MIN},
                               {"max", REDUCE_MAX},
                               {"rms", REDUCE_RMS},
                               {"rss", REDUCE_RSS},
                               {NULL, 0}};

static bool run(invocation *call) {
    reduce_request request = {
        .kind = (reduction)call->kind->value,
        .axes = {settings_of(call)->axes.count, settings_of(call)->axes.values}};
    if (!open_input(call, 0, &request.input)) {
        return false;
    }
    const destination target = output_target(call, signals_rate(request.input), ORDER_C);
    request.precision = working_precision(call, request.input, NULL);
    request.target = &target;
    const bool done = reduce_job(&request, &call->limits);
    stream_close(request.input);
    return done;
}

const op reduce_op = {
    .name = "reduce",
    .summary = "remove axes by their sum, mean, least, greatest, RMS or RSS",
    .description =
        "KIND is sum, mean, min, max, rms or rss. The last two are the roots of the mean\n"
        "and of the sum of the squared magnitudes. All axes go, or those in --axes. Sums\n"
        "are taken in pairs and in double precision, so length costs no accuracy.",
    .kinds = kinds,
    .operands = {"INPUT"},
    .writes = WRITES_TENSOR,
    .old_options = OPTIONS(TENSOR_OPTIONS, OPTION_AXES),
    .examples =
        EXAMPLES("fftk reduce rms speech.wav --to text",
                 "fftk stft speech.wav --part power | fftk reduce mean --axes -1 -o mean.npy"),
    .old_run = run,
};
