#include "jobs/tensor/info.h"

#include "cli/requests.h"

static bool run(invocation *call) {
    source *input = NULL;
    if (!open_input(call, 0, &input)) {
        return false;
    }
    const bool done = info_job(input, call->options->json, call->output, &call->limits);
    source_close(input);
    return done;
}

const command info_command = {
    .name = "info",
    .summary = "the format, type, shape, rate and range of a tensor",
    .description =
        "The least, greatest and RMS value leave out NaN and infinity, which are counted.\n"
        "Of a complex tensor they are those of the magnitudes. The rate is in hertz and\n"
        "the duration in seconds.",
    .operands = {"INPUT"},
    .writes = WRITES_REPORT,
    .options = OPTIONS(PAIRS_INPUT_OPTIONS, OPTION_JSON),
    .examples = EXAMPLES("fftk info music.wav", "fftk rfft x.npy | fftk info --json"),
    .run = run,
};
