#include "ops/measure/delay.h"

#include <math.h>

#include "ops/old/deliver.h"
#include "ops/old/measure.h"
#include "ops/old/requests.h"

static bool measure(const invocation *call, const pair *both) {
    const settings *asked = settings_of(call);
    if (was_given(call, OPTION_MAX_LAG) && both->rate == 0) {
        return report_fail(call->limits.report,
                           "--max-lag needs the sample rate; give --rate, or --rate 1 to count "
                           "samples");
    }
    const double rounding = 1 + 1e-12;
    const delay_options options = {
        .axes = {asked->axes.count, asked->axes.values},
        .phat = asked->phat,
        .most_lag =
            was_given(call, OPTION_MAX_LAG) ? asked->max_lag * both->rate * rounding : INFINITY,
    };
    const destination target = output_target(call, both->rate, ORDER_C);
    return delay_run(both, &options, &target);
}

static bool run(invocation *call) {
    return with_watched(call, true, measure);
}

const op delay_op = {
    .name = "delay",
    .summary = "by how much one signal or image comes later than another",
    .description =
        "The delay of A after B, to a fraction of a sample, and the correlation of their\n"
        "overlap there, which is negative if one is inverted. With --axes there is a row\n"
        "for each axis. One input stands for both.",
    .operands = {"A", "B"},
    .takes_one_too = true,
    .selects_all = true,
    .works_in_hertz = true,
    .writes = WRITES_TABLE,
    .old_options = OPTIONS(OPTION_PHAT, OPTION_MAX_LAG, OPTION_AXES, MEASURE_OPTIONS),
    .examples = EXAMPLES("fftk cast birdsong.wav --start 250ms -o late-start.wav",
                         "fftk delay birdsong.wav late-start.wav --max-lag 1",
                         "fftk delay image.npy image.npy --axes 0,1 --phat --json"),
    .old_run = run,
};
