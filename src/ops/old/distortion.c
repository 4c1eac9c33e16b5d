#include "ops/measure/distortion.h"
#include "ops/old/analysis.h"
#include "ops/old/deliver.h"
#include "ops/old/measure.h"
#include "ops/old/requests.h"

enum { DEFAULT_HARMONICS = 10 };

static bool measure(const invocation *call, const pair *both) {
    const distortion_options options = {
        .average = given_welch_options(call, both->inputs[0], 0, NULL),
        .harmonics = was_given(call, OPTION_COUNTED_HARMONICS) ? settings_of(call)->harmonics
                                                               : DEFAULT_HARMONICS,
    };
    const destination target = output_target(call, both->rate, ORDER_C);
    return distortion_run(both->inputs[0], &options, &target);
}

static bool run(invocation *call) {
    return with_watched(call, true, measure);
}

const op distortion_op = {
    .name = "distortion",
    .summary = "THD, noise and effective bits of a test tone",
    .description =
        "A row for each signal: the strongest tone, and then THD, THD+N, SNR, SINAD and\n"
        "SFDR in dB relative to it. Harmonics and noise count between --fmin and --fmax.\n"
        "The tone must last for the whole input; cut it with --start and --duration.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_TABLE,
    .old_options = OPTIONS(OPTION_COUNTED_HARMONICS, OPTION_SIZE_OR_ALL, OPTION_FMIN, OPTION_FMAX,
                           OPTION_CENTER_FREQ, MEASURE_OPTIONS),
    .examples = EXAMPLES("fftk distortion scope.csv --harmonics 5",
                         "fftk generate sine --freq 997 --duration 2 --dtype pcm16 -o tone.wav",
                         "fftk distortion tone.wav --fmin 20 --fmax 20k --json"),
    .old_run = run,
};
