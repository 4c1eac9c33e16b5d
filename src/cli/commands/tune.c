#include "cli/requests.h"
#include "jobs/run/stage.h"
#include "jobs/signal/resample.h"

static bool tune(const invocation *call, source *input) {
    const tuning options = {
        .frequency = call->options->freq,
        .center = given(call, OPTION_CENTER_FREQ) ? call->options->center_freq
                                                  : source_describe(input)->center_frequency,
        .rate = call->options->out_rate,
        .precision = working_precision(call, input, NULL),
    };
    if (!tune_stage(&input, &options)) {
        return false;
    }
    const destination target = signal_target(call, input);
    return stage_drain(input, &target);
}

static bool run(invocation *call) {
    report *problems = call->limits.report;
    if (!given(call, OPTION_FREQ)) {
        return report_fail(problems, "tune needs --freq, the middle of the channel to keep");
    }
    return given(call, OPTION_OUT_RATE)
               ? with_input(call, tune)
               : report_fail(problems, "tune needs --out-rate, such as 48k");
}

const command tune_command = {
    .name = "tune",
    .summary = "pick one channel out of a radio capture",
    .description =
        "Moves --freq to 0 Hz and resamples, as resample does. The result is complex,\n"
        "with --freq as its centre, and is flat over 0.9 of --out-rate. The input's own\n"
        "centre is that of --center-freq, or else what the file says, or else 0.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .keeps_rate = true,
    .writes = WRITES_TENSOR,
    .options = OPTIONS(OPTION_FREQ, OPTION_OUT_RATE, OPTION_CENTER_FREQ, TENSOR_OPTIONS),
    .examples = EXAMPLES("fftk tune capture.cu8 -r 2.4M --freq 300k --out-rate 48k -o channel.wav"),
    .run = run,
};
