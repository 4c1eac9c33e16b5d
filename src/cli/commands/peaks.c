#include "jobs/analysis/peaks.h"
#include "cli/commands/analysis.h"

enum { DEFAULT_SIZE = 65536, DEFAULT_COUNT = 10 };

static bool search(const invocation *call, source *input) {
    peaks_options options = {
        .average = given_welch_options(call, input, DEFAULT_SIZE, "kaiser:20"),
        .count = given(call, OPTION_PEAK_COUNT) ? call->options->peak_count : DEFAULT_COUNT,
        .each = call->options->each,
        .period = call->options->period,
    };
    /* Slow tones are fitted to an outline. Frames of the user's choice are taken as they are. */
    options.average.keeps_outlines =
        !given(call, OPTION_WINDOW) && !given(call, OPTION_HOP) &&
        (!given(call, OPTION_SIZE_OR_ALL) || call->options->size == SIZE_MAX);
    const destination target = output_target(call, source_describe(input)->rate, ORDER_C);
    return peaks_run(input, &options, &target);
}

static bool run(invocation *call) {
    return with_input(call, search);
}

const command peaks_command = {
    .name = "peaks",
    .summary = "frequencies and levels of the strongest tones",
    .description = "Lists the local maxima of the amplitude spectrum, strongest first, placed\n"
                   "between the bins. The size is 65536 or the whole signal, and the window\n"
                   "kaiser:20. The mean of a real signal is not listed. A tone needs 2.5 periods.",
    .operands = {"INPUT"},
    .works_in_hertz = true,
    .writes = WRITES_TABLE,
    .options = OPTIONS(WELCH_OPTIONS, OPTION_PEAK_COUNT, OPTION_EACH, OPTION_PERIOD, OPTION_JSON),
    .examples = EXAMPLES("fftk peaks music.wav -k 4", "fftk peaks scope.csv --each -k 1 --period s",
                         "fftk peaks scope.csv --column 2 --fmin 40 --fmax 70 -k 1 --json"),
    .run = run,
};
