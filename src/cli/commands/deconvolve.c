#include "jobs/measure/deconvolve.h"
#include "cli/commands/measure.h"
#include "jobs/run/stage.h"

enum { DEFAULT_FLOOR_DB = 60 };

static bool measure(const invocation *call, const pair *both) {
    source *result = NULL;
    const double floor_db = given(call, OPTION_FLOOR) ? call->options->floor : DEFAULT_FLOOR_DB;
    bool well = deconvolve_run(both, floor_db, &result);
    if (well) {
        const destination target = signal_target(call, result);
        well = stage_drain(result, &target);
    }
    source_close(result);
    return well;
}

static bool run(invocation *call) {
    return with_watched(call, false, measure);
}

const command deconvolve_command = {
    .name = "deconvolve",
    .summary = "impulse response from a response and its stimulus",
    .description = "The impulse response that turns the stimulus X into Y, with the length of Y.\n"
                   "Each signal of Y gets its own. --channel, --start and --duration apply to Y\n"
                   "alone. One input stands for both, with the response first.",
    .operands = {"Y", "X"},
    .takes_one_too = true,
    .works_in_hertz = true,
    .writes = WRITES_TENSOR,
    .options = OPTIONS(OPTION_FLOOR, TENSOR_OPTIONS),
    .examples = EXAMPLES("fftk generate sweep --duration 1 -r 16k --fmax 8k -o sweep.wav",
                         "fftk convolve sweep.wav room.wav --dtype float32 -o heard.wav",
                         "fftk deconvolve heard.wav sweep.wav -o response.wav"),
    .run = run,
};
