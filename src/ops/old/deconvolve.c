#include "ops/measure/deconvolve.h"
#include "data/run/stage.h"
#include "ops/old/deliver.h"
#include "ops/old/measure.h"
#include "ops/old/requests.h"

enum { DEFAULT_FLOOR_DB = 60 };

static bool measure(const invocation *call, const pair *both) {
    stream *result = NULL;
    const double floor_db =
        was_given(call, OPTION_FLOOR) ? settings_of(call)->floor : DEFAULT_FLOOR_DB;
    bool well = deconvolve_run(both, floor_db, &result);
    if (well) {
        const destination target = signal_target(call, result);
        well = stage_drain(result, &target);
    }
    stream_close(result);
    return well;
}

static bool run(invocation *call) {
    return with_watched(call, false, measure);
}

const op deconvolve_op = {
    .name = "deconvolve",
    .summary = "impulse response from a response and its stimulus",
    .description = "The impulse response that turns the stimulus X into Y, with the length of Y.\n"
                   "Each signal of Y gets its own. --channel, --start and --duration apply to Y\n"
                   "alone. One input stands for both, with the response first.",
    .operands = {"Y", "X"},
    .takes_one_too = true,
    .works_in_hertz = true,
    .writes = WRITES_TENSOR,
    .old_options = OPTIONS(OPTION_FLOOR, TENSOR_OPTIONS),
    .examples = EXAMPLES("fftk generate sweep --duration 1 -r 16k --fmax 8k -o sweep.wav",
                         "fftk convolve sweep.wav room.wav --dtype float32 -o heard.wav",
                         "fftk deconvolve heard.wav sweep.wav -o response.wav"),
    .old_run = run,
};
