#include "ops/signal/filter.h"
#include "data/run/stage.h"
#include "ops/old/deliver.h"
#include "ops/old/requests.h"

static bool apply(const invocation *call, stream *input) {
    const settings *given_options = settings_of(call);
    const filter_options options = {
        .lowpass = given_options->lowpass,
        .highpass = given_options->highpass,
        .keep = &given_options->band,
        .stop = &given_options->stop,
        .notches = &given_options->notch,
        .harmonics = given_options->harmonics,
        .transition = given_options->transition,
        .has_center = was_given(call, OPTION_CENTER_FREQ),
        .center = given_options->center_freq,
        .precision = working_precision(call, input, NULL),
    };
    if (!filter_stage(input, &options)) {
        return false;
    }
    const destination target = signal_target(call, input);
    return stage_drain(input, &target);
}

static bool run(invocation *call) {
    if (was_given(call, OPTION_HARMONICS) && !was_given(call, OPTION_NOTCH)) {
        return report_fail(call->limits.report,
                           "--harmonics needs --notch, whose multiples they are");
    }
    if (!was_given(call, OPTION_LOWPASS) && !was_given(call, OPTION_HIGHPASS) &&
        !was_given(call, OPTION_BAND) && !was_given(call, OPTION_STOP) &&
        !was_given(call, OPTION_NOTCH)) {
        return report_fail(call->limits.report,
                           "filter needs --lowpass, --highpass, --band, --stop or --notch");
    }
    return with_input(call, apply);
}

const op filter_op = {
    .name = "filter",
    .summary = "keep or remove bands of frequencies",
    .description =
        "Linear phase, with no delay and the input's length. The gain is 1/2 at an edge.\n"
        "Beyond half the transition, it is within 0.001 dB of 1, or 100 dB down. The\n"
        "options combine. On a complex signal, edges apply to both sides of the centre;\n"
        "but with a centre frequency or a negative edge, --band, --stop and --notch name\n"
        "frequencies as spectrum shows them.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .keeps_rate = true,
    .writes = WRITES_TENSOR,
    .old_options = OPTIONS(OPTION_LOWPASS, OPTION_HIGHPASS, OPTION_BAND, OPTION_STOP, OPTION_NOTCH,
                           OPTION_HARMONICS, OPTION_TRANSITION, OPTION_CENTER_FREQ, TENSOR_OPTIONS),
    .examples =
        EXAMPLES("fftk filter speech.wav --band 300,3400 -o telephone.wav",
                 "fftk filter speech.wav --highpass 80 --notch 50 --harmonics 5 -o clean.wav",
                 "fftk filter bearing.csv --band 1300,2300 | fftk envelope | fftk peaks -k 3"),
    .old_run = run,
};
