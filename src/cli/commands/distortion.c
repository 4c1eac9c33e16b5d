#include "jobs/measure/distortion.h"
#include "cli/commands/analysis.h"
#include "cli/commands/measure.h"

enum { DEFAULT_HARMONICS = 10 };

static bool measure(const invocation *call, const pair *both) {
    const distortion_options options = {
        .average = given_welch_options(call, both->inputs[0], 0, NULL),
        .harmonics =
            given(call, OPTION_COUNTED_HARMONICS) ? call->options->harmonics : DEFAULT_HARMONICS,
    };
    const destination target = output_target(call, both->rate, ORDER_C);
    return distortion_run(both->inputs[0], &options, &target);
}

static bool run(invocation *call) {
    return with_watched(call, true, measure);
}

const command distortion_command = {
    .name = "distortion",
    .summary = "THD, noise and effective bits of a test tone",
    .description =
        "A row for each signal: the strongest tone, and then THD, THD+N, SNR, SINAD and\n"
        "SFDR in dB relative to it. Harmonics and noise count between --fmin and --fmax.\n"
        "The tone must last for the whole input; cut it with --start and --duration.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_TABLE,
    .options = OPTIONS(OPTION_COUNTED_HARMONICS, OPTION_SIZE_OR_ALL, OPTION_FMIN, OPTION_FMAX,
                       OPTION_CENTER_FREQ, MEASURE_OPTIONS),
    .examples = EXAMPLES("fftk distortion scope.csv --harmonics 5",
                         "fftk generate sine --freq 997 --duration 2 --dtype pcm16 -o tone.wav",
                         "fftk distortion tone.wav --fmin 20 --fmax 20k --json"),
    .run = run,
};
